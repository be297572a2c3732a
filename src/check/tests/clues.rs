//! Grids of clues, with their blanks and their holes.

use itertools::Itertools;

use super::*;

/// `b` stands for a blank and `h` for a hole.
const HIDATO: &str =
    " b  b  8  h  h\n12 13  b  b  h\n b  b  b  b  5\n h 19  b  1  b\n h  h  b  3  b\n";
const SHAPED: &str =
    "5x5 d5 e5 e4 a2 a1 b1 piece=0:1,1:1: 1 d2, 3 d1, 5 e3, 8 c5, 12 a4, 13 b4, 19 b2";
const SQUARE: &str = "4x4 piece=0:1,1:1: 1 a2, 7 d3, 8 d4, 11 c2, 13 b3, 15 a4, 16 b4";

fn king(board: &str) -> Judge {
    judge(board).with_piece("king".parse().unwrap())
}

fn read(judge: &Judge, text: &str) -> String {
    let question = match judge.read_clues(text) {
        Ok((question, _)) => question,
        Err(error) => return format!("error: {error}"),
    };
    let clue = |(step, square)| format!("{step} {}", question.board().name(square));
    format!("{}: {}", question.board(), question.clues().unwrap().iter().map(clue).join(", "))
}

fn marked(text: &str, blank: &str, hole: &str) -> String {
    text.replace(" b", &format!("{blank:>2}")).replace(" h", &format!("{hole:>2}"))
}

#[test]
fn the_highest_clue_shows_which_of_two_marks_is_the_hole() {
    let marks = [
        ("__", "."),
        (".", "_"),
        ("0", "-1"),
        ("0", "."),
        ("_", "x"),
        ("?", " "),
        ("-", "*"),
        (".", "0"),
    ];
    for (blank, hole) in marks {
        let text = marked(HIDATO, blank, hole);
        assert_eq!(read(&king(""), &text), SHAPED, "{text}");
        assert!(king("").read_clues(&text).unwrap().1[0].contains("are holes, since"), "{text}");
    }
    let fields = |row: &str| row.split_whitespace().join(", ");
    let source = String::from_iter(
        marked(HIDATO, "0", "-1").lines().map(|row| format!("{{ {} }},\n", fields(row))),
    );
    let sheet = HIDATO.lines().map(fields).join("\n").replace('b', "").replace('h', "x");
    let ragged = "__ __ 8\n12 13 __ __\n__ __ __ __ 5\n. 19 __ 1 __\n. . __ 3 __";
    for text in [&source, &sheet, ragged] {
        assert_eq!(read(&king(""), text), SHAPED, "{text}");
    }
}

#[test]
fn two_marks_are_refused_if_nothing_shows_which_is_which() {
    for (blank, hole) in [("__", "."), ("0", "-1"), (".", " ")] {
        let text = marked(HIDATO, blank, hole).replace("19", "18");
        let refusal = read(&king(""), &text);
        assert!(refusal.contains(&format!("--hole-char '{hole}'")), "{refusal}");
        assert_eq!(read(&king("").with_hole_char(hole), &text), SHAPED.replace("19", "18"));
    }
    let given = king("5x5 d5 e5 e4 a2 a1 b1");
    assert_eq!(
        read(&given, &marked(HIDATO, "_", ".").replace("19", "18")),
        SHAPED.replace("19", "18")
    );
}

#[test]
fn cells_may_be_tall_or_stand_one_on_each_line() {
    let rows = ["| 15 | 16 |    | 8  |", "|    | 13 |    | 7  |", "| 1  |    | 11 |    |"];
    let (empty, rule) = ("|    |    |    |    |", "---------------------");
    let tall =
        rows.iter().chain([&empty]).map(|row| [empty, row, empty, rule].join("\n")).join("\n");
    let tall = format!("puzzle of side 4\n{rule}\n{tall}");
    assert_eq!([read(&king(""), &tall), read(&king("4"), &tall)], [SQUARE; 2]);
    let column = "15 16 0 8 0 13 0 7 1 0 11 0 0 0 0 0".replace(' ', "\n");
    assert_eq!(read(&king("4"), &column), SQUARE);
}

#[test]
fn the_size_tells_empty_fields_from_what_a_spreadsheet_adds() {
    let sheet = "15,16,,8\n,13,,7\n1,,11,\n,,,\n";
    for text in [sheet.replace('\n', ",\n"), format!("{sheet},,,\n")] {
        let open_ended = text.replace("16", "");
        assert!(read(&king(""), &open_ended).ends_with("give its size with --board"), "{text}");
        assert_eq!(read(&king(""), &text), SQUARE, "{text}");
        assert_eq!(read(&king("4"), &text), SQUARE, "{text}");
    }
    let unclear = format!("Hidato,,,\n,,,\n{sheet}");
    assert!(read(&king("4"), &unclear).ends_with("write . for each blank"));
    let labelled = ",a,b,c,d\n4,15,16,,8\n3,,13,,7\n2,1,,11,\n1,,,,\n";
    assert_eq!(read(&king(""), labelled), SQUARE);
}

#[test]
fn a_puzzle_may_come_with_its_answer_but_with_no_other_puzzle() {
    let puzzle = "15 16 - 8\n- 13 - 7\n1 - 11 -\n- - - -\n";
    let answer = "15 16 9 8\n14 13 10 7\n1 12 11 6\n2 3 4 5\n";
    for text in [
        format!("4x4\n[Puzzle]\n\n{puzzle}[Answer]\n\n{answer}"),
        format!("{puzzle}\n{answer}"),
        format!("{answer}\nfrom\n{puzzle}"),
        format!("=======\nPuzzle\n=======\n{puzzle}"),
    ] {
        assert_eq!(read(&king(""), &text), SQUARE, "{text}");
    }
    assert!(read(&king(""), &format!("{puzzle}Next:\n{puzzle}")).starts_with("error"));
    let full = "11 10  8  h  h\n12 13  9  7  h\n14 15 16  6  5\n h 19 17  1  4\n h  h 18  3  2\n";
    assert_eq!(read(&king(""), &marked(&format!("{HIDATO}\n{full}"), "__", ".")), SHAPED);
}
