use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub const MODEL_CACHE: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/models");
pub const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

pub struct Run {
    pub succeeded: bool,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn ok(self) -> String {
        assert!(self.succeeded, "{}{}", self.stdout, self.stderr);
        self.stdout
    }

    pub fn json_lines(self) -> Vec<Value> {
        self.ok()
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    pub fn failure(self) -> String {
        assert!(
            !self.succeeded && !self.stderr.contains("panicked"),
            "{}{}",
            self.stdout,
            self.stderr
        );
        self.stdout + &self.stderr
    }
}

pub fn command(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_botchat"));
    command.current_dir(folder).args(arguments.split(' '));
    command.env("BOTCHAT_MODEL_CACHE", MODEL_CACHE);
    command
}

pub fn run_in(folder: impl AsRef<Path>, arguments: &str, input: impl AsRef<[u8]>) -> Run {
    let mut command = command(folder.as_ref(), arguments);
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let input = input.as_ref().to_vec();
    std::thread::spawn(move || stdin.write_all(&input));
    let output = child.wait_with_output().unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run {
        succeeded: output.status.success(),
        stdout,
        stderr,
    }
}

pub fn run(arguments: &str, input: impl AsRef<[u8]>) -> Run {
    run_in(ROOT, arguments, input)
}

pub fn folder<T: AsRef<[u8]>>(files: &[(&str, T)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, contents) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, contents).unwrap();
    }
    folder
}

pub fn page(path: &str) -> String {
    std::fs::read_to_string(format!("{ROOT}/{path}")).unwrap()
}

pub fn blocks(path: &str, language: &str) -> Vec<String> {
    let page = page(path);
    let blocks = page
        .split("```")
        .skip(1)
        .step_by(2)
        .filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n'));
    let blocks: Vec<_> = blocks.map(String::from).collect();
    assert!(!blocks.is_empty(), "{path} has no {language} block");
    blocks
}
