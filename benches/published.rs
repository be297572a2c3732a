//! Counts every value of `tests/data/published-wider.csv` that fits in memory, and checks it.
//! `cargo bench --bench published -- 30` leaves out those forecast to take over 30 CPU seconds.

#[path = "../tests/library/wider.rs"]
mod wider;

use std::time::Instant;

use destrier::{By, Counter, Error, Unwatched};

fn main() -> Result<(), Error> {
    let most_seconds = std::env::args().find_map(|word| word.parse().ok()).unwrap_or(f64::MAX);
    let counter = Counter::new().by(By::Board);
    for published in wider::Published::all().into_iter().chain(wider::Published::distinct()) {
        let outcome = match counter.forecast(std::slice::from_ref(&published.question), &Unwatched)
        {
            Ok(forecast) if forecast.seconds > most_seconds => {
                format!("left out, at about {:.0} s", forecast.seconds)
            }
            Ok(_) => {
                let began = Instant::now();
                published.confirm(&counter)?;
                format!("confirmed in {:.2?}", began.elapsed())
            }
            Err(refusal) => refusal.to_string(),
        };
        println!("{}: {outcome}", published.label());
    }
    Ok(())
}
