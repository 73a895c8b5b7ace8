//! Reads the player's lines on a thread of their own, so that bots can speak while the prompt waits.

use std::io::{self, IsTerminal, Write};
use std::sync::mpsc;

use anyhow::Result;
use rustyline::error::ReadlineError;
use rustyline::{DefaultEditor, ExternalPrinter};
use tokio::sync::oneshot;

use crate::lines;

/// A line, or `None` at the end of the input.
type Typed = Result<Option<String>>;

pub struct Terminal {
    requests: mpsc::Sender<oneshot::Sender<Typed>>,
    /// Prints above the prompt. It is missing if the input or the output is a pipe.
    printer: Option<Box<dyn ExternalPrinter + Send>>,
}

impl Terminal {
    pub fn open() -> Result<Self> {
        let (requests, queue) = mpsc::channel::<oneshot::Sender<Typed>>();
        let mut editor = io::stdin()
            .is_terminal()
            .then(DefaultEditor::new)
            .transpose()?;
        let printer = editor
            .as_mut()
            .and_then(|editor| editor.create_external_printer().ok());
        std::thread::spawn(move || {
            let mut piped = lines::Lines::new(io::stdin());
            for reply in queue {
                let _ = reply.send(match &mut editor {
                    Some(editor) => prompt(editor),
                    None => next_piped(&mut piped),
                });
            }
        });
        Ok(Self {
            requests,
            printer: printer.map(|printer| Box::new(printer) as _),
        })
    }

    /// Shows the prompt.
    pub fn ask(&self) -> oneshot::Receiver<Typed> {
        let (reply, line) = oneshot::channel();
        let _ = self.requests.send(reply);
        line
    }

    pub fn print(&mut self, line: &str) -> Result<()> {
        match &mut self.printer {
            Some(printer) => printer.print(format!("{line}\n"))?,
            None => writeln!(io::stdout(), "{line}")?,
        }
        Ok(())
    }
}

fn prompt(editor: &mut DefaultEditor) -> Typed {
    match editor.readline("> ") {
        Ok(line) => {
            editor.add_history_entry(&line)?;
            Ok(Some(line))
        }
        Err(ReadlineError::Eof | ReadlineError::Interrupted) => Ok(None),
        Err(error) => Err(error.into()),
    }
}

fn next_piped(
    lines: &mut impl Iterator<Item = io::Result<Result<String, lines::BadLine>>>,
) -> Typed {
    for line in lines {
        match line? {
            Ok(line) => return Ok(Some(line)),
            Err(bad) => eprintln!("error: {bad}"),
        }
    }
    Ok(None)
}
