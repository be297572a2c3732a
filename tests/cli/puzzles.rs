//! `--clues`, as people write them, and `puzzle`.

use predicates::str::contains;

use crate::common::*;

const CLUES: &str = ". . . 24 .\n. . . . .\n. . 25 8 .\n. . . . .\n. . . . 1\n";
const SOLUTION: &str =
    "e1 c2 a1 b3 a5 c4 e5 d3 b4 a2 c1 e2 d4 b5 a3 b1 d2 e4 c5 a4 b2 d1 e3 d5 c3\n";

#[test]
fn every_command_heeds_clues() {
    let folder = Folder::new();
    folder.write("clues", CLUES);
    let solved = folder.run("solve --clues clues -f text").success().stdout(SOLUTION);
    solved.stderr("clues: 4 clues on 5x5\nthis is the only solution\n");
    assert_eq!(folder.stdout("list --clues clues"), SOLUTION);
    assert_eq!(folder.stdout("sample --clues clues"), SOLUTION);
    assert!(folder.stdout("count --clues clues -f csv").ends_with("\ne1,5,5,1,0,1\n"));
    assert!(folder.stdout("hint --clues clues --played e1 -f csv").contains("c2,4,3,yes,1"));
    assert!(folder.stdout("solve --clues clues -f svg").contains("the clues are in boxes"));
    folder.run("solve --clues clues -s a1").code(1).stderr(contains("from a1 fits the clues"));
    folder.run("list --clues clues --kind closed").code(1).stdout("");
    folder.run("check clues").code(1).stdout(contains("gaps")).stdout(contains("--clues"));
    folder.run("solve --clues clues -o clues").code(2);
    assert_eq!(folder.read("clues"), CLUES);
    folder.feed("solve --clues -", CLUES.replace('8', ".")).stderr(contains("other solutions"));
}

#[test]
fn blanks_are_read_however_they_are_written() {
    let joined = |before: &str, between: &str, after: &str, blank: &str| -> String {
        let row = |line: &str| line.replace(' ', between).replace('.', blank);
        CLUES.lines().map(|line| format!("{before}{}{after}\n", row(line))).collect()
    };
    let labelled = CLUES.lines().zip(1..).map(|(line, row)| format!("{row} | {line}\n"));
    let blanks =
        ["_", "___", "?", "-", "---", "-1", "0", "00", "*"].map(|b| joined("", " ", "", b));
    let others = [
        joined("", ",", "", ""),
        joined("", ";", "\r", ""),
        joined("", "\t", "", ""),
        joined("\"", "\",\"", "\"", ""),
        joined("", ",", ",", "."),
        joined("| ", " | ", " |", ""),
        joined("", " & ", " \\\\", ""),
        format!("| | | | | |\n|---|---|---|---|---|\n{}", joined("| ", " | ", " |", "")),
        format!("<table>{}</table>", joined("<tr><td>", "</td><td>", "</td></tr>", "")),
        format!("[{}]", joined("[", ", ", "],", "null").trim_end_matches([',', '\n'])),
        format!("grid = [\n{}]", joined("[", ", ", "],", "None")),
        format!("Puzzle 12\n\n{CLUES}\nGood luck!"),
        format!("5 5\n{CLUES}"),
        format!("    1 2 3 4 5\n{}", String::from_iter(labelled)),
        CLUES.replace("24", "23").replace("25", "24").replace('8', "7").replace(" 1", " 0"),
    ];
    for text in blanks.into_iter().chain(others) {
        let run = Folder::new().feed("list --clues -", text.clone());
        assert_eq!(stdout(&run), SOLUTION, "{text}\n{run:?}");
    }
}

#[test]
fn unclear_clues_are_refused_for_their_reason() {
    for (flags, text, reason) in [
        ("", CLUES.replace('8', "24"), "the number 24 is on both d5 and d3"),
        ("", CLUES.replace('8', "9"), "1 on e1 and 9 on d3 are on the wrong colours"),
        ("", CLUES.replacen(". ", "", 1), "this row has 5 squares and the first has 4"),
        ("", CLUES.replacen(". . . . .", ". . o . .", 1), "line 2, column 5: `o` is no clue"),
        ("", CLUES.replacen(". . . . .", ". x x . .", 1), "write # for a hole"),
        ("", CLUES.replacen(". . . . .", "see below", 1), "words come between"),
        ("", CLUES.replace('.', "").replace(' ', ",").replace("24", "N/A"), "`N` is no clue"),
        (
            "",
            format!(
                "Title,,,,\n,,,,\n{}",
                CLUES.replace("25", ".").replace("24", "22").replace('.', "").replace(' ', ",")
            ),
            "6x5 grid",
        ),
        ("", "{\"clues\": [[1, null],]}".to_owned(), "not whole JSON"),
        ("", ". . .\n. . .".to_owned(), "there are no clues here"),
        ("", format!("piece=rook\n{CLUES}"), "line 1"),
        ("-b 6", CLUES.to_owned(), "the grid is 5x5, but the board is 6x6"),
        ("-b 5..6", CLUES.to_owned(), "one board"),
        ("--holes e1", CLUES.to_owned(), "e1 is a hole"),
        ("--map -", CLUES.to_owned(), "cannot both read stdin"),
    ] {
        let run = Folder::new().feed(&format!("count --clues - {flags}"), text);
        run.code(2).stdout("").stderr(contains(reason));
    }
}

#[test]
fn a_puzzle_carries_its_rules_to_solve_and_check() {
    let (folder, rules) =
        (Folder::new(), "-b 4x5 --holes a1,b1 --piece king --wrap cols --kind closed");
    let json = folder.stdout(&format!("puzzle {rules} --seed 1 -f json"));
    let grid = folder.stdout(&format!("puzzle {rules} --seed 1"));
    let caption = "kind=closed piece=0:1,1:1 wrap=cols\n";
    assert!(grid.starts_with(caption), "{grid}");
    let solution = serde_json::from_str::<serde_json::Value>(&json).unwrap()["solution"].clone();
    for text in [json, grid.clone()] {
        let listed = stdout(&folder.feed("list --clues -", text).success());
        assert_eq!(serde_json::json!(Vec::from_iter(listed.split_whitespace())), solution);
    }
    let solved = stdout(&folder.feed("solve --clues -", grid).success());
    folder.feed("check", caption.to_owned() + &solved).success().stdout(contains("closed 4x5"));
    assert!(folder.stdout(&format!("puzzle {rules} -f svg")).contains("The path is a loop"));
}

#[test]
fn a_board_without_a_puzzle_says_why() {
    let folder = Folder::new();
    folder.run("puzzle -b 5 --kind closed").code(1).stdout("").stderr(contains("even number"));
    folder.run("puzzle -b 33").code(2).stderr(contains("at most 1024 squares"));
}

#[test]
fn a_gradebook_has_a_row_for_every_file() {
    let folder = Folder::new();
    folder.write("clues", CLUES);
    folder.write("good", SOLUTION);
    folder.stdout("solve -b 5 -s e1 --end a5 -o other.txt");
    folder.write("part", CLUES.replacen(". . . . .\n. . . . 1", ". . 2 . .\n3 . . . 1", 1));
    folder.write(
        "wrong",
        CLUES
            .replacen(". . . . .\n. . . . 1", ". . 2 . .\n. . . . 1", 1)
            .replace(". . 25", "3 . 25"),
    );
    folder.write("=1+1", "no idea");
    let run = folder.run("check --clues clues good other.txt part wrong =1+1 lost -f csv").code(2);
    let text = stdout(&run);
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    assert!(reader.headers().unwrap().iter().take(3).eq(["file", "passes", "verdict"]));
    let rows: Vec<std::collections::HashMap<String, String>> =
        reader.deserialize().map(Result::unwrap).collect();
    let expected = [
        ("good", "true", "tour", "", ""),
        ("other.txt", "false", "should have the clue", "", ""),
        ("part", "false", "can still be finished", "true", ""),
        ("wrong", "false", "3 on a3", "false", "a3"),
        ("'=1+1", "false", "cannot be read", "", ""),
        ("lost", "false", "cannot be read", "", ""),
    ];
    assert_eq!(rows.len(), expected.len());
    for (row, (file, passes, verdict, can_finish, wrong)) in rows.iter().zip(expected) {
        assert_eq!(
            ["file", "passes", "can_finish", "wrong"].map(|name| &row[name]),
            [file, passes, can_finish, wrong]
        );
        assert!(row["verdict"].contains(verdict), "{row:?}");
    }
}

#[test]
fn a_hint_needs_only_clues_and_gives_its_reason() {
    let hint = stdout(&Folder::new().feed("hint --clues -", CLUES).success());
    assert!(hint.contains("[2]") && hint.contains(" 24 "), "{hint}");
    assert!(hint.ends_with("2 goes on c2: no other empty square is a move from 1.\n"), "{hint}");
}

#[test]
fn one_command_sets_a_worksheet_and_its_grids() {
    let (folder, flags) = (Folder::new(), "puzzle -b 5 --piece king --difficulty easy --show-ends");
    folder.stdout(&format!("{flags} -n 3 --seed 7 -o sheet.html -o grids.txt -o all.jsonl"));
    let singly = [7, 8, 9].map(|seed| folder.stdout(&format!("{flags} --seed {seed}")));
    assert_eq!(folder.read("grids.txt"), singly.join("\n"));
    for grid in singly {
        assert!(["1", "25"].iter().all(|end| grid.split_whitespace().any(|own| own == *end)));
    }
    assert_eq!(folder.read("all.jsonl").matches(r#""difficulty":"easy""#).count(), 3);
    let sheet = folder.read("sheet.html");
    assert!(
        sheet.contains("any touching square, diagonals too") && sheet.contains("<b>3.</b> easy")
    );
}
