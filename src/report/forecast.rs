//! What a count will take.

use std::io::{self, Write};

use bytesize::ByteSize;

use super::Grouped;
use crate::count::{Engine, Forecast};
use crate::question::Question;

/// `besides` is the memory of the program itself.
pub(crate) fn forecast(
    out: &mut dyn Write,
    forecast: &Forecast,
    question: &Question,
    besides: u64,
) -> io::Result<()> {
    let Forecast { engine, passes, states, memory, disk, tasks, seconds } = *forecast;
    let engine = match engine {
        Engine::Auto if question.clues().is_some() => "the search of clues".to_owned(),
        Engine::Auto if tasks.is_some() => "the search by links, for this file's tasks".to_owned(),
        Engine::Auto => "none: the answer needs no search".to_owned(),
        _ => engine.to_string(),
    };
    let size = |bytes: u64| format!("{:.2}", ByteSize(bytes));
    let estimate = |figure: String| format!("{figure} (an estimate)");
    let work = |states| format!("{} states, {} on one thread", Grouped(states), roughly(seconds));
    let lines = [
        ("engine", Some(engine)),
        ("passes", (passes > 0).then(|| passes.to_string())),
        ("tasks", tasks.map(|tasks| tasks.to_string())),
        ("work", states.map(work).map(estimate)),
        ("memory", memory.map(|bytes| estimate(size(bytes + besides)))),
        ("disk", memory.map(|_| if disk > 0 { size(disk) } else { "none".to_owned() })),
    ];
    let mut known = lines.into_iter().filter_map(|(name, value)| Some((name, value?)));
    known.try_for_each(|(name, value)| writeln!(out, "{name:<7} {value}"))
}

/// A time in the largest unit of which it has about two.
fn roughly(seconds: f64) -> String {
    let units = [("days", 86_400.0), ("hours", 3600.0), ("minutes", 60.0), ("seconds", 1.0)];
    match units.into_iter().find(|(_, unit)| seconds >= 1.5 * unit) {
        Some((name, unit)) => format!("about {} {name}", Grouped((seconds / unit).round() as u64)),
        None if seconds < 1.0 => "under 1 second".to_owned(),
        None => "about 1 second".to_owned(),
    }
}
