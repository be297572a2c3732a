//! The answer of `count` and `merge`.

use std::collections::BTreeMap;
use std::io::{self, Write};

use crate::board::Square;
use crate::count::By;
use crate::question::{Kind, Question};
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use serde_json::json;

use super::json::Names;
use super::records::{Records, Value};
use super::svg::{self, Shade};
use super::table::{self, FAINT, STRONG};
use super::{Format, Grouped, board_title, csv, json};

type Counts = crate::count::Counts<BigUint>;
type Tours = crate::count::Tours<BigUint>;

pub fn counts(out: &mut dyn Write, format: Format, counts: &Counts, by: By) -> io::Result<()> {
    match format {
        Format::Csv => csv::write(out, &records(counts, by)),
        Format::Json => write_json(out, counts, by),
        Format::Svg => write_svg(out, counts),
        _ => write_table(out, counts, by),
    }
}

/// Open, closed and total: those that a question of this kind has.
fn figures(tours: Tours) -> Vec<(&'static str, BigUint)> {
    let (open, closed) = (tours.clone().open(), tours.clone().closed());
    let total = (open.is_some() && closed.is_some()).then(|| tours.total());
    let all = [("open", open), ("closed", closed), ("total", total)];
    all.into_iter().filter_map(|(name, count)| Some((name, count?))).collect()
}

fn records(counts: &Counts, by: By) -> Records {
    let board = counts.question().board();
    let names = figures(counts.tours()).into_iter().map(|(name, _)| name);
    let values = |tours: Tours| figures(tours).into_iter().map(|(_, count)| Value::Count(count));
    match by {
        By::Start => {
            let row = |(start, tours)| {
                Value::place(board, start).into_iter().chain(values(tours)).collect()
            };
            let columns = ["square", "row", "col"].into_iter().chain(names).collect();
            Records { columns, rows: counts.by_start().map(row).collect() }
        }
        By::Ends => {
            let row = |(start, end, tours)| {
                vec![Value::name(board, start), Value::name(board, end), Value::Count(tours)]
            };
            let rows = counts.by_ends().into_iter().flatten().map(row).collect();
            Records { columns: vec!["start", "end", "tours"], rows }
        }
        By::Board => {
            let cycles = counts.cycles().map(Value::Count).into();
            let row = [Value::Text(board.to_string())].into_iter().chain(values(counts.tours()));
            let columns = ["board"].into_iter().chain(names).chain(["cycles"]).collect();
            let records = Records { columns, rows: vec![row.chain([cycles]).collect()] };
            if counts.question().kind() == Kind::Open {
                records.without(&["cycles"])
            } else {
                records
            }
        }
    }
}

fn write_json(out: &mut dyn Write, counts: &Counts, by: By) -> io::Result<()> {
    let (question, board) = (counts.question(), counts.question().board());
    let document = json!({
        "board": board.to_string(),
        "played": question.played().map(|played| Names(board, played.squares())),
        "end": question.end().map(|end| board.name(end).to_string()),
        "rows": json::rows(&records(counts, by)),
        "totals": json::rows(&records(counts, By::Board).without(&["board"]))[0],
    });
    json::write_document(out, &document)
}

/// `6x6, after 3 moves, ending on a1`
fn subject(question: &Question) -> String {
    let board = question.board();
    let played = question.played().map(|played| match played.squares().len() - 1 {
        1 => ", after 1 move".to_owned(),
        moves => format!(", after {moves} moves"),
    });
    let end = question.end().map(|end| format!(", ending on {}", board.name(end)));
    [Some(board_title(board)), played, end].into_iter().flatten().collect()
}

fn write_table(out: &mut dyn Write, counts: &Counts, by: By) -> io::Result<()> {
    let (question, subject) = (counts.question(), subject(counts.question()));
    if by == By::Start && !question.has_chosen_starts() {
        let tours: BTreeMap<Square, Tours> = counts.by_start().collect();
        for (index, (name, _)) in figures(counts.tours()).into_iter().enumerate() {
            table::heading(
                out,
                &format!("{} tours from each start on {subject}", title_word(name)),
            )?;
            table::board(out, question.board(), |s| {
                table::field(&Value::Count(figures(tours[&s].clone()).swap_remove(index).1))
            })?;
            writeln!(out)?;
        }
    } else {
        table::heading(out, &format!("Tours on {subject}"))?;
        if by != By::Board {
            table::records(out, &records(counts, by).without(&["row", "col"]))?;
            writeln!(out)?;
        }
    }
    write_totals(out, counts)
}

fn title_word(figure: &str) -> &'static str {
    match figure {
        "open" => "Open",
        "closed" => "Closed",
        _ => "All",
    }
}

fn write_totals(out: &mut dyn Write, counts: &Counts) -> io::Result<()> {
    let totals = figures(counts.tours()).into_iter().chain(counts.cycles().map(|c| ("cycles", c)));
    let width = Grouped(counts.tours().total()).to_string().len();
    for (name, count) in totals {
        let meaning = match name {
            "open" => "do not end a knight's move from their start",
            "closed" => "end a knight's move from their start",
            "total" => "a tour and its reverse count as two",
            _ => "closed tours, without a start or a direction",
        };
        let count = Grouped(count).to_string();
        writeln!(out, "{STRONG}{count:>width$}{STRONG:#}  {name:<6}  {FAINT}{meaning}{FAINT:#}")?;
    }
    Ok(())
}

fn write_svg(out: &mut dyn Write, counts: &Counts) -> io::Result<()> {
    let most = counts.by_start().map(|(_, tours)| tours.total()).fold(1_u8.into(), BigUint::max);
    let shade = |(start, tours): (Square, Tours)| {
        let mut lines = vec![Grouped(tours.clone().total()).to_string()];
        if let [_, (_, closed), _] = &figures(tours.clone())[..]
            && closed.bits() > 0
        {
            lines.push(format!("{} closed", Grouped(closed)));
        }
        (
            start,
            Shade {
                depth: (tours.total() * 1_000_000_u32 / &most).to_f64().unwrap_or(0.0) / 1e6,
                lines,
            },
        )
    };
    let (name, total) = figures(counts.tours()).pop().unwrap_or_default();
    let title =
        format!("{} tours from each start on {}", title_word(name), subject(counts.question()));
    let caption = format!("{} in all. A closed tour ends a move from its start.", Grouped(total));
    let map = svg::heat_map(counts.question().board(), &counts.by_start().map(shade).collect());
    svg::write(out, &[map.titled(&title, &caption)])
}
