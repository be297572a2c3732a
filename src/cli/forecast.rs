//! What `count --dry-run` prints.

use std::io::{self, Write};
use std::time::Duration;

use destrier::report::Grouped;
use destrier::{Engine, Forecast, Question};
use indicatif::{HumanBytes, HumanDuration};

/// `besides` is the memory of the program itself.
pub(super) fn print(forecast: Forecast, question: &Question, besides: u64) -> io::Result<()> {
    let Forecast { engine, passes, states, memory, disk, tasks, seconds, .. } = forecast;
    let time = HumanDuration(Duration::from_secs_f64(seconds.clamp(1.0, 1e15)));
    let time = format!("{} {time} on one thread", if seconds < 1.0 { "under" } else { "about" });
    let engine = match engine {
        Engine::Auto if question.clues().is_some() => "the search of clues".to_owned(),
        Engine::Auto => "none: the answer needs no search".to_owned(),
        _ => format!("{engine:?}").to_lowercase(),
    };
    let lines = [
        ("engine", Some(engine)),
        ("passes", (passes > 0).then(|| passes.to_string())),
        ("tasks", tasks.map(|tasks| tasks.to_string())),
        ("work", states.map(|states| format!("{} states, {time}", Grouped(states)))),
        ("memory", memory.map(|bytes| HumanBytes(bytes + besides).to_string())),
        (
            "disk",
            memory.map(|_| if disk > 0 { HumanBytes(disk).to_string() } else { "none".to_owned() }),
        ),
    ];
    let mut known = lines.into_iter().filter_map(|(name, value)| Some((name, value?)));
    known.try_for_each(|(name, value)| writeln!(io::stdout(), "{name:<7} {value}"))
}
