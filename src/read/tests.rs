//! Flags, maps and encodings. Whole tours are tested with their verdicts.

use std::io::Read;

use crate::board::{Board, Square};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::input::{Blocks, LIMIT, read_text};
use super::sizes::read_board;
use super::{Pairs, read_map, read_path};

fn map(text: &str, hole: Option<char>) -> String {
    read_map(text, hole.map(String::from).as_deref()).map_or_else(
        |error| error.to_string(),
        |map| {
            let start = map.start().map(|start| format!(" from {}", map.board().name(start)));
            format!("{}{}", map.board(), start.unwrap_or_default())
        },
    )
}

#[test]
fn a_board_is_two_sides_or_one() {
    for text in ["6x6", "6X6", "6×6", "6*6", "6 x 6", " 6 ", "６ｘ６", "6 x6", "6x 6"] {
        assert_eq!(read_board(text).unwrap(), Board::new(6, 6).unwrap(), "{text}");
    }
    for text in ["", "x", "6x", "0x3", "6x6x6", "-6", "6,6", "2001", "65542x6", "6.5", "6x-6"] {
        assert!(read_board(text).is_err(), "{text}");
    }
}

#[test]
fn flags_mix_names_with_pairs_from_one() {
    let board = Board::new(6, 6).unwrap();
    let corners = vec![Square::new(0, 0), Square::new(5, 5)];
    for text in ["a6,f1", "A6 F1", "1,1 6,6", "1,1,6,6", "(1, 1); f1", "a6 6,6", "Na6 Nf1"] {
        assert_eq!(Pairs::RowCol.read_set(text, &board).unwrap(), corners, "{text}");
    }
    for (text, error) in
        [("0,0", "count from 1"), ("a1 g1", "g1 is off"), ("7,1", "off"), ("3", "no square")]
    {
        assert!(read_path(text, &board).unwrap_err().to_string().contains(error), "{text}");
    }
    assert!(Pairs::RowCol.read_square("a1 b3", &board).is_err());
}

#[test]
fn a_dash_joins_a_path_but_is_refused_in_a_set() {
    let board = Board::new(6, 6).unwrap();
    for text in ["a1-a3", "a1 – a3", "a1..a3", "a1:a3", "a1 .. a3"] {
        assert_eq!(read_path(text, &board).unwrap().len(), 2);
        assert!(
            Pairs::RowCol.read_set(text, &board).unwrap_err().to_string().contains("range"),
            "{text}"
        );
    }
}

#[test]
fn only_a_path_is_read_as_whole_moves() {
    let (board, text) = (Board::new(6, 6).unwrap(), "a1 b3, b3 c5");
    assert_eq!(read_path(text, &board).unwrap(), read_path("a1 b3 c5", &board).unwrap());
    assert_eq!(Pairs::RowCol.read_set(text, &board).unwrap().len(), 4);
}

#[test]
fn n_is_the_knight_only_where_no_column_has_the_name() {
    let col =
        |cols: u16| Pairs::RowCol.read_square("Nf3", &Board::new(3, cols).unwrap()).unwrap().col();
    assert_eq!([col(8), col(369), col(370)], [5, 5, 369]);
}

#[test]
fn maps_are_read_with_spaces_borders_and_labels() {
    for text in [
        "#...\n..#.\n....\n",
        "# . . .\r\n. . # .\r\n\r\n. . . .",
        "My board, 3x4\n+----+\n|#...|\n|..#.|\n|....|\n+----+\n",
        "# A comment.\n3 # . . . 3\n2 . . # . 2\n1 . . . . 1\n  a b c d",
        "1. # . . .\n2. . . # .\n3. . . . .",
        "＃．．．\n．．＃．\n．．．．",
        "#...;..#.;....",
        r##"["#...", "..#.", "...."]"##,
        "| # | . | . | . |\n|---|---|---|---|\n| . | . | # | . |\n| . | . | . | . |",
        "<table><tr><td>#<td>.<td>.<td>.</tr><tr><td>.<td>.<td>#<td>.</tr><tr><td>.<td>.<td>.<td>.</tr></table>",
        "maze = [['#', '.', '.', '.'], ['.', '.', '#', '.'], ['.', '.', '.', '.']]",
        "Board 7,,,,\n,,,,\n#,.,.,.,\n.,.,#,.,\n.,.,.,.,\n,,,,",
        "  0 1 2 3\n0 # . . .\n1 . . # .\n2 . . . .",
        "#,.,.,.\n.,.,#,.\n.,.,.,.",
    ] {
        assert_eq!(map(text, None), "3x4 a3 c2", "{text}");
    }
    for (text, hole) in
        [("X...\n..x.\n....", 'X'), ("1000\n0010\n0000", '1'), (".###\n##.#\n####", '.')]
    {
        assert_eq!(map(text, Some(hole)), "3x4 a3 c2", "{text}");
    }
}

#[test]
fn holes_may_be_blanks_and_rows_may_be_cut_short() {
    for (text, hole) in [
        (" ooo\noo\noooo", ' '),
        ("      o o o\r\n    o o\r\n    o o o o\r\n", ' '),
        ("   o  o  o\n\no  o\n\no  o  o  o", ' '),
        ("+-+-+-+-+\n| |o|o|o|\n+-+-+-+-+\n|o|o| | |\n+-+-+-+-+\n|o|o|o|o|", ' '),
        (",1,1,1\n1,1,,\n1,1,1,1", ' '),
        ("\tx\tx\tx\nx\tx\t\t\nx\tx\tx\tx", ' '),
        ("{\" xxx\",\n \"xx  \",\n \"xxxx\"}", ' '),
        ("#---\n--##\n----", '#'),
        ("3 4\n. 0 0 0\n0 0\n0 0 0 0", '.'),
        ("3 - 0 0 0\n2 0 0\n1 0 0 0 0\n  a b c d", '-'),
        ("+----+\n|-000|\n|00--|\n|0000|\n+----+", '-'),
        ("[[0, 1, 1, 1],\n [1, 1, 0, 0],\n [1, 1, 1, 1]]", '0'),
    ] {
        assert_eq!(map(text, Some(hole)), "3x4 a3 c2 d2", "{text}");
    }
    assert!(map("__ __ __\n__ __ __", Some(' ')).contains("wider than one character"));
    assert_eq!(map("oo\noo\n\noo", Some(' ')), "4x2 a2 b2");
    for (text, hole) in [("o o o o\no o o o\no  o  o", ' '), ("o o o\n o o o", ' ')] {
        assert!(map(text, Some(hole)).contains("not in line"), "{text}");
    }
}

#[test]
fn one_square_of_a_map_may_be_marked_as_the_start() {
    for (text, hole) in [
        ("S..\n.#.", None),
        ("♞ . .\n. # .", None),
        ("100\n0-0", Some('-')),
        ("sxx\nx.x", Some('.')),
        ("Boo\noxo", Some('x')),
        ("1 0 0\n0   0", Some(' ')),
    ] {
        assert_eq!(map(text, hole), "2x3 b1 from a2", "{text}");
    }
    assert!(map("S..\n.#S", None).contains("`s` could mean"));
}

#[test]
fn a_hole_may_be_a_number_or_a_null() {
    for (text, hole) in [
        ("[[1,0,0],[0,-1,0]]", "-1"),
        ("{ 1,  0, 0},\n{ 0, -1, 0},", "-1"),
        ("[[1, 0, 0], [0, None, 0]]", "null"),
        ("100\n0.0", "."),
    ] {
        let map = read_map(text, Some(hole)).unwrap();
        assert_eq!(
            (map.board().to_string(), map.start()),
            ("2x3 b1".into(), Some(Square::new(0, 0)))
        );
    }
    let ended = read_map("[[-1,1,0,0],[0,0,0,0],[0,2,0,0]]", Some("-1")).unwrap_err().to_string();
    assert!(ended.contains("`2` could mean") && ended.contains("--end"), "{ended}");
}

#[test]
fn pairs_may_put_the_column_first() {
    let board = Board::new(3, 4).unwrap();
    let name = |pairs: Pairs| board.name(pairs.read_square("2,3", &board).unwrap()).to_string();
    assert_eq!([Pairs::RowCol, Pairs::ColRow, Pairs::XY].map(name), ["c2", "b1", "b3"]);
    assert!(Pairs::XY.read_square("1,4", &board).unwrap_err().to_string().contains("1,4 is off"));
}

#[test]
fn remarks_after_the_rows_of_a_map_are_left_out() {
    for text in
        ["#... top row\n....", "#,.,.,.,Remarks\n.,.,.,.,checked", "#;.;.;.;\n.;.;.;.;looks fine"]
    {
        assert_eq!(read_map(text, None).unwrap().board().to_string(), "2x4 a2", "{text}");
    }
}

#[test]
fn a_map_that_could_be_misread_is_refused() {
    for (text, error) in [
        ("....\n.X..", "line 2, column 2: `x` could mean a hole or a square"),
        ("....\n...", "line 2, column 1: this row has a gap"),
        (".. \n ..", "line 1, column 1: this row has a gap"),
        (". .   .\n. .   .", "line 1, column 1: this row has a gap"),
        ("  abc\n1 #..\n2 ...", "line 2, column 3: these labels put a1 at the top"),
        ("##\n##", "every square of the board is a hole"),
        ("\n", "line 1, column 1: the map has no squares"),
    ] {
        assert!(map(text, None).starts_with(error), "{}", map(text, None));
    }
}

#[test]
fn utf_8_is_read_and_with_a_bom_utf_16() {
    for text in ["a1 → b3\r\n", "┌───┐\n│ 1 │", "Ход коня\n1 4 7"] {
        let marked = format!("\u{feff}{text}");
        let little: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [&little, &big, marked.as_bytes(), text.as_bytes()] {
            assert_eq!(read_text(bytes).unwrap(), text);
        }
    }
}

#[test]
fn an_endless_input_is_refused_at_the_limit() {
    let spaces = || std::io::repeat(b' ');
    assert_eq!(read_text(spaces().take(LIMIT)).unwrap().len() as u64, LIMIT);
    assert!(read_text(spaces()).unwrap_err().to_string().contains("64 MiB"));
    assert!(Blocks::new(spaces()).unwrap().next().unwrap().is_err());
}

proptest! {
    #![proptest_config(Config { cases: 2000, rng_seed: RngSeed::Fixed(36), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_stream_has_the_same_lines_wherever_it_is_cut(text in "[aé\r\n]{0,16}", cut in any::<prop::sample::Index>()) {
        let (head, tail) = text.as_bytes().split_at(cut.index(text.len() + 1));
        let read: String = Blocks::new(head.chain(tail)).unwrap().map(Result::unwrap).collect();
        prop_assert_eq!(read, text.replace("\r\n", "\n").replace('\r', "\n"));
    }

    #[test]
    fn any_bytes_give_an_error_or_a_board_no_larger_than_they_are(
        bytes in prop_oneof![prop::collection::vec(any::<u8>(), 0..30), "[.#x1-3a-c |\n]{0,30}".prop_map(String::into_bytes)],
        hole in prop::option::of(prop::sample::select(vec!['x', '1', ' ', '\n', 'é'])),
    ) {
        let text = read_text(&bytes[..]).unwrap();
        prop_assert!(read_map(&text, hole.map(String::from).as_deref()).map_or(true, |map| map.board().square_count() <= bytes.len()));
        let board = Board::new(3, 3).unwrap();
        prop_assert!(Pairs::RowCol.read_set(&text, &board).unwrap_or_default().iter().all(|&square| board.contains(square)));
    }
}
