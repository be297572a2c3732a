//! Reading tours, maps and squares, and grading tours.

use predicates::prelude::*;
use predicates::str::{contains, starts_with};

use crate::common::{Folder, output, stdout};

const GRID: &str = "1 4 7 10\n8 11 2 5\n3 6 9 12\n";
const TOUR: &str = "open 3x4 tour from a3 to d1";

#[test]
fn check_reads_every_format_of_solve_and_list() {
    for board in ["-b 5", "-b 3x4 --piece wazir --holes a1", "-b 4 --wrap torus"] {
        for (command, formats) in [
            ("solve -s a3,c3", &["grid", "text", "arrows", "csv", "json"][..]),
            ("list --limit 2", &["text", "grid", "csv", "jsonl"]),
        ] {
            let verdicts = |format: &str| {
                let tours = stdout(&Folder::new().run(&format!("{command} {board} -f {format}")));
                let json = stdout(&Folder::new().feed(&format!("check {board} -f json"), tours));
                let verdict = |line: &str| serde_json::from_str::<serde_json::Value>(line).unwrap();
                Vec::from_iter(json.lines().map(|line| verdict(line)["squares"].clone()))
            };
            let text = stdout(&Folder::new().run(&format!("{command} {board} -f text")));
            let squares = |line: &str| serde_json::json!(Vec::from_iter(line.split(' ')));
            let written = Vec::from_iter(text.lines().map(squares));
            assert_eq!(written.len(), 2, "{command} {board}");
            for format in formats {
                assert_eq!(verdicts(format), written, "{command} {board} -f {format}");
            }
        }
    }
    for format in ["text", "csv", "jsonl"] {
        let tours = output(&format!("list -b 3x4 -f {format}"));
        Folder::new().feed("check --each-line", tours).success().stdout(starts_with("tours: 16 "));
    }
}

#[test]
fn a_board_that_is_inferred_keeps_the_piece_and_the_wrap() {
    let tour = output("solve -b 4 --piece king --wrap torus -f text");
    let verdict = contains("4x4 tour").and(contains("for the king, on a torus"));
    Folder::new().feed("check --piece king --wrap torus", &*tour).success().stdout(verdict);
    Folder::new().feed("check", tour).code(1).stdout(contains("no knight move"));
}

#[test]
fn several_files_are_graded_past_one_that_cannot_be_read() {
    let folder = Folder::new();
    folder.write("ann", GRID);
    folder.write("bob", "12 9 6 3\n5 2 11 8\n10 7 4 1");
    folder.write("cat", "I could not do it.");
    let bob = "bob: open 3x4 tour from d1 to a3, but it should start on a3";
    folder.run("check ann ann -s a3 --end d1 --kind open").success();
    folder.run("check ann bob -s a3").code(1).stdout(format!("ann: {TOUR}\n{bob}\n"));
    folder
        .run("check cat gone bob -s a3")
        .code(2)
        .stdout(format!("{bob}\n"))
        .stderr(contains("cat: line 1").and(contains("gone: ")));
    folder.run("check ann --kind closed -f json").code(1).stdout(contains(r#""passes":false"#));
    folder.run("check ann -b 3x4 -s z9").code(2).stderr(contains("z9 is off"));
    folder.run("check ann bob -f svg").code(2).stderr(contains("one tour"));
    folder.run("check cat -o ann").code(2);
    assert_eq!(folder.read("ann"), GRID);
}

#[test]
fn a_stream_counts_a_tour_that_fails_a_filter_as_a_fault() {
    let run = Folder::new().feed("check --each-line -s a3", output("list -b 3x4")).code(1);
    run.stdout(contains("tours: 2 (2 open, 0 closed); not tours: 14;"));
}

#[test]
fn a_start_given_as_a_pair_is_named() {
    let folder = Folder::new();
    for (pairs, name) in [("row-col", "c5"), ("col-row", "a3"), ("x-y", "a3")] {
        for command in ["count", "list --limit 1", "compare", "solve"] {
            let by_name = folder.stdout(&format!("{command} -b 5 -s {name}"));
            let run = folder.run(&format!("{command} -b 5 -s 1,3 --pairs {pairs}"));
            run.stdout(by_name).stderr(contains(format!("--start is {name},")));
        }
    }
    let typed = folder.feed("solve -b 5 -s - --pairs col-row -f text", "1 3\n").success();
    typed.stdout(starts_with("a3 ")).stderr(contains("the start is a3,"));
    folder.run("hint -b 5 --played 1,1 --pairs x-y").stderr(contains("--played is a1,"));
    folder.feed("check -s 1,3 --pairs x-y", GRID).success().stderr(contains("--start is a3,"));
    folder.run("count -b 5 -s 1,3 -q").success().stderr("");
}

#[test]
fn a_marked_start_holds_unless_a_flag_gives_another() {
    let (folder, map) = (Folder::new(), "....\n....\nS...\n");
    folder.write("map", map);
    for command in ["count", "list", "solve", "compare"] {
        let from = |start: &str| folder.stdout(&format!("{command} -b 3x4 -s {start}"));
        folder
            .feed(&format!("{command} --map -"), map)
            .stdout(from("a1"))
            .stderr(contains("on a1"));
        folder.run(&format!("{command} --map map -s d3")).stdout(from("d3"));
    }
    folder.run("list --map map --played a3").success().stdout(starts_with("a3"));
    folder.feed("check --map map", GRID).code(1).stdout(contains("should start on a1"));
    folder.feed("check --map map -s a3", GRID).success();
    folder.feed("check --map -", map).code(2).stderr(contains("cannot both read stdin"));
}

#[test]
fn messages_name_the_flag_that_decides() {
    for (flags, text, code, advice) in [
        ("check", "2 5 1 7\n3 8 4 6", 2, "say which with --as grid or --as list"),
        ("check", "1 2 3 4 5 6 7 8 9 10", 2, "with --board, and the form with --as"),
        ("check --holes z9", GRID, 2, "--holes"),
        ("check", "0 3 6 9\n7 10 1 4\n2 5 8 11", 0, "--first-step 1 takes the 0"),
        ("check --as indices -b 3x4", "0 1 2", 1, "written as 0 to 1"),
        ("count --map -", "...\n. .\n...", 2, "--hole-char ' '"),
    ] {
        let run = Folder::new().feed(flags, text).code(code);
        let said = stdout(&run) + &String::from_utf8_lossy(&run.get_output().stderr);
        assert!(said.contains(advice), "{flags}: {said}");
    }
}

#[test]
fn the_grader_passes_no_other_board_or_piece() {
    let grade = |text: String| Folder::new().feed("check -b 8 --start a1 --kind closed", text);
    let ring =
        "# # # # # # # #\n".repeat(5) + "3 8 5 # # # # #\n6 # 2 # # # # #\n1 4 7 # # # # #\n";
    grade(ring).code(1).stdout(starts_with("legal so far, 8 of 64"));
    let kings = output("solve -b 8 -s a1 --kind closed --piece king");
    grade(format!("piece=king\n{kings}")).code(1).stdout(contains("no knight move"));
}

#[test]
fn a_stuck_path_is_a_tour_only_with_the_flag_that_its_verdict_names() {
    let stuck = stdout(&Folder::new().run("solve -b 8 -s d8 --rule-only"));
    for mark in ["-", "-1"] {
        let text = stuck.replace('.', mark);
        let advice = contains(format!("--hole-char '{mark}'"));
        Folder::new().feed("check", &*text).code(1).stdout(starts_with("stuck on f5").and(advice));
        for flags in ["", "-b 8"] {
            let run = Folder::new().feed(&format!("check {flags} --hole-char {mark}"), &*text);
            run.success().stdout(contains("with 4 holes"));
        }
    }
}

#[test]
fn the_mark_for_a_maps_holes_lets_no_grid_add_more() {
    let folder = Folder::new();
    folder.write("map", "ooo\nooo\nooo\n");
    folder.feed("check --map map --hole-char -", "1 4 7\n6 - 2\n3 8 5").code(1);
}

#[test]
fn clues_take_the_mark_for_a_hole() {
    let clues = "1 0 0\n0 -1 0\n0 0 5\n";
    Folder::new().feed("solve --clues -", clues).code(2).stderr(contains("--hole-char '-1'"));
    let solved = Folder::new().feed("count --by board -f csv --clues - --hole-char -1", clues);
    solved.success().stderr(contains("2 clues on 3x3"));
}

#[test]
fn json_has_a_row_for_each_file_that_cannot_be_read() {
    let folder = Folder::new();
    folder.write("ann", GRID);
    folder.write("cat", "I could not do it.");
    let json = stdout(&folder.run("check cat ann gone -f json").code(2));
    let rows = json.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    let [cat, ann, gone] = &Vec::from_iter(rows)[..] else { panic!("{json}") };
    assert_eq!([&cat["file"], &ann["file"], &gone["file"]], ["cat", "ann", "gone"]);
    assert_eq!([&cat["passes"], &ann["passes"], &gone["passes"]], [false, true, false]);
    assert!(cat["verdict"].as_str().unwrap().starts_with("cannot be read: line 1"));
    assert!(cat.as_object().unwrap().keys().eq(ann.as_object().unwrap().keys()));
}
