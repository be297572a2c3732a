//! Writers of tours in the ways that people and programs use. They share nothing with the readers.

/// A row and a column, from 0 at the top left.
pub(super) type Place = (usize, usize);

/// Squares in order, on a board with this many rows and columns.
#[derive(Clone, Copy)]
pub(super) struct Steps<'a>(pub(super) &'a [Place], pub(super) Place);

/// One step of a list, in all the ways to write it.
struct Step {
    /// From 1.
    number: usize,
    row: usize,
    col: usize,
    name: String,
    index: usize,
    /// The row from the bottom.
    y: usize,
}

impl Steps<'_> {
    fn each(self, joint: &str, write: impl Fn(&Step) -> String) -> String {
        let Self(places, (rows, cols)) = self;
        let step = |(&(row, col), number): (&Place, usize)| {
            let name = format!("{}{}", char::from(b'a' + col as u8), rows - row);
            write(&Step { number, row, col, name, index: row * cols + col, y: rows - 1 - row })
        };
        Vec::from_iter(places.iter().zip(1..).map(step)).join(joint)
    }

    /// The same, with a line end after every fifth.
    fn wrapped(self, joint: &str, write: impl Fn(&Step) -> String) -> String {
        let end = |step: &Step| if step.number % 5 == 1 && step.number > 1 { "\n" } else { "" };
        self.each(joint, |step| format!("{}{}", end(step), write(step)))
    }

    pub(super) fn lists(self) -> Vec<String> {
        let pair = |step: &Step| format!("({}, {})", step.row, step.col);
        let all = |joint: &str, write: fn(&Step) -> String| self.each(joint, write);
        vec![
            all(" ", |s| s.name.clone()),
            all("\n", |s| s.name.clone()),
            self.wrapped(" -> ", |s| s.name.clone()),
            self.wrapped(" ", |s| format!("{}. N{}", s.number, s.name)),
            all("\n", |s| format!("Move {}: the knight goes to {}", s.number, s.name)),
            all(", ", |s| format!("('{}', {})", &s.name[..1], &s.name[1..])),
            format!("path = [{}]", self.wrapped(", ", pair)),
            format!("{}\n{}.", self.0.len() - 1, self.each("->", pair)),
            format!("({})", all(" ", |s| format!("({} . {})", s.row, s.col))),
            format!("Path = [{}] .", all(", ", |s| format!("{}/{}", s.row + 1, s.col + 1))),
            all(" ", |s| format!("{}.{}", s.row + 1, s.col + 1)),
            all(", ", |s| format!("{}-{}", s.row, s.col)),
            all(" ", |s| format!("[{}][{}]", s.row, s.col)),
            all("\n", |s| format!("{} {}", s.row + 1, s.col + 1)),
            all("\n", |s| format!("{} {} {}", s.number, s.row, s.col)),
            all("\n", |s| format!("- [{}, {}]", s.row, s.col)),
            all("\n", |s| format!("Step {}: row {}, col {}", s.number, s.row, s.col)),
            all("\n", |s| format!("{}) column {} row {}", s.number - 1, s.col + 1, s.row + 1)),
            all("\n", |s| format!("Move #{} to ({}, {})", s.number, s.row, s.col)),
            format!("[{}]", all(", ", |s| format!("Point(x={}, y={})", s.col, s.y))),
            format!("[{}]", all(",\n ", |s| format!("{{'r': {}, 'c': {}}}", s.row, s.col))),
            format!("[{}]", all(", ", |s| s.index.to_string())),
            self.wrapped(", ", |s| (s.index + 1).to_string()),
            all(" -> ", |s| s.index.to_string()),
            all(" ", |s| format!("{}{}", s.row + 1, s.col + 1)),
            all(" ", |s| format!("R{}C{}", s.row + 1, s.col + 1)),
            all("\n", |s| format!("{}. {} ({}, {})", s.number, s.name, s.row, s.col)),
            all("\n", |s| format!("{}: {}", s.name, s.number)),
            all("\n", |s| format!("- row: {}\n  col: {}", s.row, s.col)),
            format!("[{}]", all(",", |s| format!(r#"{{"square":"{}","exits":2}}"#, s.name))),
            format!(
                r#"{{"x":[{}],"y":[{}]}}"#,
                all(",", |s| s.col.to_string()),
                all(",", |s| s.y.to_string())
            ),
            all("\n", |s| s.index.to_string()),
            format!("x,y\n{}", all("\n", |s| format!("{},{}", s.col, s.y))),
            format!(
                "Col;Row;Move\r\n{}",
                all("\r\n", |s| format!("{};{};{}", s.col, s.row, s.number))
            ),
            format!(
                "step,square,row,col\n{}",
                all("\n", |s| format!("{},{},{},{}", s.number, s.name, s.row + 1, s.col + 1))
            ),
            format!(
                "\"\",\"row\",\"col\",\"ms\"\n{}",
                all("\n", |s| format!("\"{}\",{},{},0.5", s.number, s.row, s.col))
            ),
            format!(
                "| Step | Square |\n|---|---|\n{}",
                all("\n", |s| format!("| {} | ({}, {}) |", s.number, s.row, s.col))
            ),
            format!(
                "    row  col\n{}",
                all("\n", |s| format!("{:<3} {:3} {:4}", s.number - 1, s.row, s.col))
            ),
            format!("[\n{}\n]", all(",\n", |s| format!("  [\n    {},\n    {}\n  ]", s.row, s.col))),
            format!("[{}]", all(",", |s| format!(r#"{{"y":{},"x":{}}}"#, s.y, s.col))),
            format!(
                r#"{{"n": 5, "start": [0, 0], "result": {{"ok": true, "visits": [{}]}}}}"#,
                all(",", |s| format!("[{},{}]", s.row, s.col))
            ),
            format!(
                r#"{{"moves": [{}]}}"#,
                all(",\n", |s| format!(
                    r#"{{"step": {}, "at": {{"row": {}, "col": {}}}}}"#,
                    s.number, s.row, s.col
                ))
            ),
            all("\n", |s| format!(r#"{{"row": {}, "col": {}}}"#, s.row, s.col)),
        ]
    }
}

/// Rows of step numbers from 1, with nothing for a hole.
#[derive(Clone, Copy)]
pub(super) struct Cells<'a>(pub(super) &'a [Vec<Option<usize>>]);

impl Cells<'_> {
    /// Each row between `left` and `right`, with its cells padded to `width` and joined.
    fn rows(self, [left, joint, right]: [&str; 3], width: usize, hole: &str) -> String {
        let cell = |cell: &Option<usize>| {
            format!("{:>width$}", cell.map_or(hole.to_owned(), |step| step.to_string()))
        };
        let row = |row: &Vec<Option<usize>>| Vec::from_iter(row.iter().map(cell)).join(joint);
        self.0.iter().map(|cells| format!("{left}{}{right}", row(cells))).collect()
    }

    /// Each with its mark for a hole.
    pub(super) fn grids(self) -> Vec<(&'static str, String)> {
        let aligned = |hole: &str| self.rows(["", " ", "\n"], 2, hole);
        let boxed = self.rows(["| ", " | ", " |\n"], 2, "");
        let rule = format!("{}+\n", "+----".repeat(self.0[0].len()));
        let header = String::from_iter((0..self.0[0].len()).map(|col| format!("{col:3}")));
        let labelled = aligned("-")
            .lines()
            .zip(0..)
            .map(|(row, n)| format!("{n}   {row}\n"))
            .collect::<String>();
        let nested = self.rows(["[", ", ", "],\n"], 0, "null");
        let latex = self.rows(["$", "$ & $", "$ \\\\[2pt] \\hline "], 0, "");
        let html =
            self.rows(["<tr>\n<td class=\"c1\">", "</td>\n<td>", "</td>\n</tr>\n"], 0, "&nbsp;");
        let nested = nested.trim_end_matches([',', '\n']);
        vec![
            ("#", aligned("#")),
            ("-", aligned("-")),
            ("_", aligned("__")),
            ("X", aligned("xx")),
            ("-1", aligned("-1")),
            ("0", aligned("0")),
            (" ", aligned("")),
            (" ", aligned("").replace('\n', "\n\n")),
            (" ", format!("N = 5\n1\n{}+412 nodes", aligned(""))),
            ("-", format!("   {header}\n{labelled}")),
            (" ", format!("{rule}{}", boxed.replace('\n', &format!("\n{rule}")))),
            (" ", boxed.replace("|  1 |", "| -1- |")),
            (" ", boxed.replace("|  1 |", "| **1** |")),
            (" ", boxed.replace("|  1 |", "|  ♞ |")),
            ("-", self.rows(["", "", "\n"], 4, "-").replace("   1 ", " [1] ")),
            (" ", self.rows(["", ",", "\r\n"], 0, "")),
            (" ", self.rows(["", "\t", "\n"], 0, "")),
            ("-", self.rows(["# [", ", ", "]\n"], 0, "-")),
            ("#", self.rows(["// ", " ", "\n"], 2, "#")),
            ("-", self.rows([" * ", " ", "\n"], 3, "-")),
            ("#", self.rows(["-- ", " ", "\n"], 2, "#")),
            ("#", self.rows(["2031-05-06 12:30:01,017 INFO ", " ", "\n"], 2, "#")),
            ("null", format!("{{\"size\": [5, 5], \"board\": [{nested}]}}")),
            (" ", format!("\\begin{{array}}{{*{{5}}{{c}}}}{latex}\\end{{array}}")),
            (" ", format!("<h1>Tour 1</h1><table border=1>{html}</table>")),
        ]
    }
}
