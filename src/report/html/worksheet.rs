//! Puzzles to print, and their key on pages of its own. It has no script.

use std::io::{self, Write};

use super::HEAD;
use crate::puzzle::Puzzle;
use crate::report::{escaped, svg};

/// Four puzzles share a page if none has a longer side than this, and nine of their solutions.
const MOST_SHARING: u16 = 9;

/// `rules` are those of them all.
pub(in crate::report) fn worksheet(
    out: &mut dyn Write,
    title: &str,
    rules: &[String],
    puzzles: &[Puzzle],
) -> io::Result<()> {
    let (title, style) = (escaped(title), include_str!("worksheet.css"));
    writeln!(out, "{HEAD}<title>{title}</title>\n<style>\n{style}</style>\n</head>\n<body>")?;
    let side =
        puzzles.iter().map(|own| own.question.board()).map(|own| own.rows().max(own.cols())).max();
    let across = match side {
        Some(..=MOST_SHARING) => [puzzles.len().min(2), 3],
        Some(..=16) => [1, 2],
        _ => [1, 1],
    };
    let numbered = Vec::from_iter((1..).zip(puzzles));
    let task = format!(
        "<p class=\"name\">Name</p>\n<h1>{title}</h1>\n<p>{}</p>",
        escaped(&rules.join(" "))
    );
    for (heading, across, is_key) in
        [(task, across[0], false), (format!("<h1>Key: {title}</h1>"), across[1], true)]
    {
        for page in numbered.chunks(across * across) {
            writeln!(out, "<section>\n{heading}\n<div style=\"--across: {across}\">")?;
            for (number, puzzle) in page {
                let seed = if is_key { format!(", seed {}", puzzle.seed) } else { String::new() };
                writeln!(
                    out,
                    "<figure>\n<figcaption><b>{number}.</b> {}{seed}</figcaption>",
                    puzzle.difficulty
                )?;
                let solution = if is_key { puzzle.solution.squares() } else { &[] };
                svg::print(
                    out,
                    &[svg::puzzle(puzzle.question.board(), puzzle.clues(), solution, &[])],
                )?;
                writeln!(out, "</figure>")?;
            }
            writeln!(out, "</div>\n</section>")?;
        }
    }
    writeln!(out, "</body>\n</html>")
}
