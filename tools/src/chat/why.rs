//! Prints a trace.

use std::io::{self, Write};

use botchat_core::message::{Trace, TracedModel};

pub fn print(trace: &Trace, out: &mut impl Write) -> io::Result<()> {
    let is_chatter = trace.bot.as_ref() == Some(&trace.from);
    if is_chatter {
        writeln!(out, "script:     {}", trace.intent)?;
        print_context(trace, out)?;
    } else {
        print_reading(trace, out)?;
    }
    print_choice(trace, out)?;
    trace
        .model
        .iter()
        .try_for_each(|model| print_model(model, out))
}

fn print_model(model: &TracedModel, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "request:")?;
    for message in &model.brief {
        let role = format!("{:?}", message.role).to_lowercase();
        for line in message.content.lines() {
            writeln!(out, "  {role:<9} {line}")?;
        }
    }
    if let Some(answer) = &model.answer {
        // The quotes and escapes keep a model's control characters away from the terminal.
        writeln!(out, "answer:     {answer:?}")?;
    }
    writeln!(
        out,
        "verdict:    {}",
        model.verdict.as_deref().unwrap_or("none yet")
    )?;
    model
        .took_ms
        .iter()
        .try_for_each(|ms| writeln!(out, "took:       {ms} ms"))
}

fn print_context(trace: &Trace, out: &mut impl Write) -> io::Result<()> {
    let mut inferences = trace.context.iter();
    inferences.try_for_each(|inference| writeln!(out, "context:    {inference}"))
}

fn print_reading(trace: &Trace, out: &mut impl Write) -> io::Result<()> {
    let list = |items: Vec<String>| {
        if items.is_empty() {
            "none".into()
        } else {
            items.join(", ")
        }
    };
    let entities = trace
        .entities
        .iter()
        .map(|entity| format!("{}={}", entity.kind, entity.id));
    let intents = trace
        .top_intents
        .iter()
        .map(|intent| format!("{} {:.0}%", intent.name, intent.weight * 100.0));
    let words = trace
        .tagged
        .iter()
        .map(|word| format!("{} {:+.0}%", word.name, word.weight * 100.0));
    writeln!(out, "tokens:     {}", trace.tokens.join(" "))?;
    writeln!(out, "entities:   {}", list(entities.collect()))?;
    writeln!(
        out,
        "intent:     {} (model: {})",
        trace.intent,
        list(intents.collect())
    )?;
    let manner = [&trace.form, &trace.feeling, &trace.theme];
    let manner = manner.into_iter().filter(|name| !name.is_empty());
    writeln!(out, "manner:     {}", list(manner.cloned().collect()))?;
    print_context(trace, out)?;
    writeln!(out, "words:      {}", list(words.collect()))
}

fn print_choice(trace: &Trace, out: &mut impl Write) -> io::Result<()> {
    writeln!(
        out,
        "bot:        {} ({})",
        trace.bot.as_deref().unwrap_or("none"),
        trace.reason
    )?;
    if !trace.candidates.is_empty() {
        writeln!(out, "candidates: priority, weight, reply, rule, source")?;
    }
    let mut candidates: Vec<_> = trace.candidates.iter().collect();
    candidates.sort_by(|a, b| {
        b.priority
            .cmp(&a.priority)
            .then(b.weight.total_cmp(&a.weight))
    });
    for candidate in candidates {
        let mark = if candidate.chosen { '>' } else { ' ' };
        let text = if candidate.text.is_empty() {
            "(silence)"
        } else {
            &candidate.text
        };
        let phrase = candidate
            .quick_chat
            .as_ref()
            .map(|encoded| format!(" [phrase {}]", encoded.phrase))
            .unwrap_or_default();
        let unusable = candidate
            .unusable
            .as_ref()
            .map(|cause| format!(" (unusable: {cause})"))
            .unwrap_or_default();
        let rule = candidate
            .rule
            .as_ref()
            .map(|name| format!("[{name}] "))
            .unwrap_or_default();
        writeln!(
            out,
            "  {mark} {:>2} {:>5.2}  {text}{phrase}{unusable}  {rule}{}",
            candidate.priority, candidate.weight, candidate.source
        )?;
    }
    Ok(())
}
