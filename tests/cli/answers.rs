//! Columns, formats and exit codes.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use predicates::str::contains;
use serde_json::{Value, json};

use crate::common::*;

const GAME: &str =
    "c4,a5,c6,e5,f3,e1,c2,a1,b3,c1,a2,b4,a6,c5,e6,d4,e2,f4,d3,b2,a4,b6,d5,f6,e4,f2,d1";

fn json(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

#[test]
fn csv_equals_that_of_independent_programs() {
    for name in ["count-5x5", "count-6x6", "compare-4x4", "compare-5x5", "compare-6x6"] {
        let known = fs::read_to_string(format!("tests/data/{name}.csv")).unwrap();
        assert_eq!(output(&format!("{} -f csv", name.replace('-', " -b "))), known, "{name}");
    }
}

#[test]
fn the_quick_results_are_what_their_commands_write() {
    let (folder, readme) = (Folder::new(), fs::read_to_string("results/README.md").unwrap());
    let commands = readme.split('`').filter_map(|text| text.strip_prefix("destrier "));
    let is_quick = |command: &&str| command.contains("6x6") || command.starts_with("compare");
    let mut files = 0;
    for command in commands.filter(is_quick) {
        folder.run(command).success();
        for file in command.split(" -o ").skip(1) {
            assert_eq!(
                folder.read(file),
                fs::read_to_string(format!("results/{file}")).unwrap(),
                "{file}"
            );
            files += 1;
        }
    }
    assert_eq!(files, 9);
}

#[test]
fn a_kind_leaves_out_columns_and_a_filter_leaves_cycles_empty() {
    for (flags, csv) in [
        ("--by board", "board,open,closed,total,cycles\n5x6,37088,480,37568,8\n"),
        ("--by board --kind open", "board,open\n5x6,37088\n"),
        ("--by board --kind closed -s a1", "board,closed,cycles\n5x6,16,\n"),
        ("--by ends --kind closed -s a1", "start,end,tours\na1,b3,8\na1,c2,8\n"),
        ("--kind closed -s a1,1,1", "square,row,col,closed\na5,1,1,16\na1,5,1,16\n"),
        (
            "--by board --holes b2,a5,e4",
            "board,open,closed,total,cycles\n5x6 a5 e4 b2,922,0,922,0\n",
        ),
    ] {
        assert_eq!(output(&format!("count -b 5x6 -f csv {flags}")), csv);
    }
    assert_eq!(output("-b 1 --by board -f csv"), "board,open,closed,total,cycles\n1x1,1,0,1,0\n");
}

#[test]
fn json_gives_counts_as_strings() {
    let document = json(&output("-b 5 -s c3 -f json"));
    let row =
        json!({ "square": "c3", "row": 3, "col": 3, "open": "64", "closed": "0", "total": "64" });
    assert_eq!((&document["rows"], &document["totals"]["cycles"]), (&json!([row]), &Value::Null));
    let row = &json(&output("compare -b 5 -s c5 -f json"))["rows"][0];
    let length = |path: &str| row[path].as_array().unwrap().len();
    assert_eq!(
        (length("warnsdorff_path"), length("longest_path"), &row["tie_paths"]),
        (17, 25, &json!("20"))
    );
}

#[test]
fn the_bytes_do_not_depend_on_threads_or_engine() {
    for command in ["count -b 4x6 --by ends -f csv", "list -b 5x6", "compare -b 5x6 -f json"] {
        assert!(
            output(&format!("{command} -j 1")) == output(&format!("{command} -j 5")),
            "{command}"
        );
    }
    let tables = ["walk", "naive"].map(|engine| output(&format!("-b 4x6 --engine {engine}")));
    assert!(tables.iter().all(|table| *table == tables[0]));
}

#[test]
fn files_take_the_format_of_their_extension_and_the_table_is_still_printed() {
    let folder = Folder::new();
    assert_eq!(folder.stdout("-b 5 -o a.csv -o b.JSON -o c.txt"), output("-b 5"));
    let wanted = ["csv", "json", "table"].map(|format| output(&format!("-b 5 -f {format}")));
    assert_eq!(["a.csv", "b.JSON", "c.txt"].map(|file| folder.read(file)), wanted);
    assert_eq!(folder.stdout("list -b 3x4 -o d.csv"), "");
    assert_eq!((folder.read("d.csv").lines().count(), folder.files()), (17, 4));
}

#[test]
fn only_a_terminal_gets_colour() {
    let folder = Folder::new();
    let run = |variables: &[&str]| {
        let mut command = folder.command("-b 5 -o table.txt");
        command
            .envs(variables.iter().map(|name| (name, "1")))
            .output()
            .unwrap()
            .stdout
            .contains(&0x1b)
    };
    assert_eq!(
        [run(&[]), run(&["CLICOLOR_FORCE", "NO_COLOR"]), run(&["CLICOLOR_FORCE"])],
        [false, false, true]
    );
    assert!(!folder.read("table.txt").contains('\x1b'));
}

#[test]
fn the_whole_6x6_list_is_different_legal_tours() {
    let folder = Folder::new();
    let mut list = folder.command("list").stdout(Stdio::piped()).spawn().unwrap();
    let mut check = folder.command("check --each-line");
    let mut check = check.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut to_check = std::io::BufWriter::with_capacity(1 << 16, check.stdin.take().unwrap());
    let mut previous = [0; 36];
    for line in BufReader::new(list.stdout.take().unwrap()).split(b'\n').map(Result::unwrap) {
        let places: [u8; 36] =
            std::array::from_fn(|i| (b'6' - line[3 * i + 1]) * 6 + (line[3 * i] - b'a'));
        assert!(std::mem::replace(&mut previous, places) < places);
        to_check.write_all(&line).and_then(|()| to_check.write_all(b"\n")).unwrap();
    }
    drop(to_check);
    assert!(list.wait().unwrap().success());
    let summary = String::from_utf8(check.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(
        summary,
        "tours: 6,637,920 (5,927,856 open, 710,064 closed); not tours: 0; unreadable: 0\n"
    );
}

#[test]
fn a_list_comes_in_each_format() {
    let first = |format: &str| output(&format!("list -b 3x4 --limit 1 -f {format}"));
    let names = first("text").trim().to_owned();
    assert_eq!(first("csv"), format!("start,end,kind,squares\na3,d1,open,{names}\n"));
    let squares: Vec<&str> = names.split(' ').collect();
    assert_eq!(
        json(&first("jsonl")),
        json!({ "start": "a3", "end": "d1", "kind": "open", "squares": squares })
    );
    Folder::new().feed("check", first("grid")).success().stdout("open 3x4 tour from a3 to d1\n");
    Folder::new().run("list -b 4").code(1).stdout("");
}

#[test]
fn the_first_tours_of_huge_lists_come() {
    let starts = ["a8", "b8", "c8", "d8", "b7", "c7", "d7", "c6", "d6", "d5", "h1", "e4"];
    for flags in starts
        .map(|start| format!("-b 8 -s {start}"))
        .into_iter()
        .chain(["-b 16x4".into(), "-b 3x21".into()])
    {
        assert_eq!(output(&format!("list {flags} --limit 10")).lines().count(), 10);
    }
}

#[test]
fn solve_answers_each_start_and_goes_on_past_a_bad_one() {
    let run = Folder::new().feed("solve -b 5 -s - -f arrows", "1 1\n\nz9\n1 2\r\n1 3\n").code(2);
    let moves: Vec<String> = stdout(&run).lines().step_by(2).map(str::to_owned).collect();
    assert_eq!(moves, ["24", "23", "24"]);
    run.stderr(contains("line 3, column 1: z9 is off"))
        .stderr(contains("no such tour from b5"))
        .stderr(contains("repaired"));
    let arrows = stdout(&Folder::new().run("solve -b 5 -s a1,z9,c3 -f arrows").code(2));
    Folder::new().feed("check --each-line", arrows).success().stdout(contains("tours: 2 "));
    assert_eq!(output("solve -s a1,b3,b3,c5 -f text").lines().count(), 4);
    assert_eq!(output("solve -b 5 -s c5 --rule-only -f text").split(' ').count(), 17);
}

#[test]
fn solve_gives_a_reason_and_the_longest_path_where_there_is_no_tour() {
    let answer = json(&stdout(&Folder::new().run("solve -b 4 -s b3 -f json").code(1)));
    assert_eq!(
        (answer["squares"].as_array().unwrap().len(), &answer["source"]),
        (14, &json!("longest"))
    );
    Folder::new()
        .run("solve -b 99 --kind closed")
        .code(1)
        .stdout("")
        .stderr(contains("even number"));
}

#[test]
fn hint_counts_each_move_and_names_the_fatal_one() {
    let hints = "square,row,col,can_finish,tours\nc3,4,3,yes,4\ne3,4,5,no,0\n";
    assert_eq!(output(&format!("hint --played {GAME} -f csv")), hints);
    let lost = Folder::new().run(&format!("hint --played {GAME},e3,f5 -f json")).code(1);
    assert_eq!(
        json(&stdout(&lost))["fatal"],
        json!({ "step": 28, "square": "e3", "instead": "c3" })
    );
    assert_eq!(output("hint -b 8 --played a1 -f csv").lines().nth(1), Some("b3,6,2,yes,"));
    Folder::new().run("hint -b 5 --played b1").code(1).stdout(contains("Lost from the start"));
    Folder::new().run("hint -b 1 --played a1").success().stdout(contains("complete"));
}

#[test]
fn a_stream_is_checked_past_its_bad_lines() {
    let lines = format!("{}\na1 b2\nwhat\n", output("list -b 3x4 --limit 2"));
    let verdicts = "line 4: not a tour: a1 (square 1) to b2 is no knight move\n\
                    tours: 2 (2 open, 0 closed); not tours: 1; unreadable: 1\n";
    Folder::new()
        .feed("check --each-line", lines)
        .code(2)
        .stdout(verdicts)
        .stderr(contains("line 5, column 1"));
}

#[test]
fn a_map_gives_the_board_to_every_command() {
    let folder = Folder::new();
    folder.write("map", "X.....\n....X.\n......\n.X....\n......\n");
    folder.run("count --map map").code(2).stderr(contains("--hole-char"));
    for command in ["count", "list", "compare", "solve", "hint --played b5"] {
        let by_flags = folder.run(&format!("{command} -b 5x6 --holes a5,e4,b2"));
        folder.run(&format!("{command} --map map --hole-char X")).stdout(stdout(&by_flags));
    }
    let tour = folder.stdout("solve --map map --hole-char X -f arrows");
    folder.feed("check --map map --hole-char X", tour).success().stdout(contains("with 3 holes"));
}

#[test]
fn a_picture_marks_the_bad_step() {
    let is_marked = |(text, code): (&str, i32)| {
        stdout(&Folder::new().feed("check -b 5 -f svg", text).code(code)).contains("#c81e1e")
    };
    assert_eq!([("a1 b3 c4", 1), (&output("solve -b 5 -f text"), 0)].map(is_marked), [true, false]);
}

#[test]
fn every_command_has_examples_completions_and_a_place_in_the_man_page() {
    let (man, bash) = (output("generate man"), output("generate bash"));
    for command in ["count", "list", "compare", "solve", "hint", "check", "merge", "generate"] {
        let help = output(&format!("{command} --help"));
        assert!(help.split("\n\n").last().unwrap().starts_with("Examples:"), "{command}");
        assert!(
            man.contains(&format!("DESTRIER {}", command.to_uppercase())) && bash.contains(command)
        );
    }
}

#[test]
fn a_range_has_a_row_for_each_board_in_every_format() {
    let csv = "board,closed,cycles\n3x10,960,16\n3x11,0,0\n3x12,12672,176\n";
    let range = |format: &str| output(&format!("-b 3x10..12 --kind closed -f {format}"));
    assert_eq!(range("csv"), csv);
    assert_eq!(
        json(&range("json"))["rows"][2],
        json!({ "board": "3x12", "closed": "12672", "cycles": "176" })
    );
    assert_eq!(range("svg").matches("<polyline").count(), 2);
    assert_eq!(range("table").lines().last(), Some(" 3x12  12,672     176"));
}

#[test]
fn tables_of_long_figures_fit_in_80_columns_and_their_totals_keep_every_digit() {
    for flags in [
        "-b 3x300",
        "-b 3x40",
        "-b 3x40 -s a1,b1",
        "-b 3x1..300",
        "-b 3x30 --by ends",
        "-b 6 --piece king",
    ] {
        assert!(output(flags).lines().all(|line| line.len() <= 80), "{flags}");
    }
    let digits: String =
        output("-b 3x300 --by board").chars().filter(char::is_ascii_digit).collect();
    let csv = output("-b 3x300 --by board -f csv");
    assert_eq!(digits, csv.chars().filter(char::is_ascii_digit).collect::<String>());
}

#[test]
fn a_dry_run_prints_the_plan_and_writes_no_file() {
    let folder = Folder::new();
    let plan = folder.stdout("-b 5x30 --dry-run -o counts.csv");
    let names: Vec<&str> = plan.lines().filter_map(|line| line.split(' ').next()).collect();
    assert_eq!((names, folder.files()), (vec!["engine", "passes", "work", "memory", "disk"], 0));
    assert!(
        plan.starts_with("engine  sweep\npasses  2\n")
            && output("--dry-run").starts_with("engine  walk")
    );
}

#[test]
fn the_limit_of_64_counts_squares_and_not_holes() {
    let in_cross = |row: usize, col: usize| {
        (5..8).contains(&row) && col < 12 || (5..8).contains(&col) && (2..12).contains(&row)
    };
    let line = |row: usize| {
        String::from_iter((0..13).map(|col| if in_cross(row, col) { '.' } else { '#' }))
    };
    let folder = Folder::new();
    folder.write("map", Vec::from_iter((0..13).map(line)).join("\n"));
    // As the search by links of release 0.2 counted them.
    assert!(
        folder.stdout("--map map --played f11 -f csv").ends_with("f11,3,6,10337285,0,10337285\n")
    );
    assert!(folder.stdout("--map map --played f11 --engine walk --dry-run").contains("walk"));
    assert_eq!(folder.stdout("compare --map map -s f11 -f csv").lines().count(), 2);
    let tour = folder.stdout("list --map map --limit 1");
    folder.feed("check --map map", tour.clone()).success();
    folder.run(&format!("hint --map map --played {}", tour.split(' ').next().unwrap())).success();
}

#[test]
fn count_distinct_gives_the_lines_of_list_distinct_in_the_columns_of_a_board() {
    let folder = Folder::new();
    for flags in ["-b 5x6", "-b 5x6 -s a1", "-b 3x4 --piece king --wrap cols"] {
        let lines = folder.stdout(&format!("list {flags} --distinct")).lines().count();
        let json = folder.stdout(&format!("count {flags} --distinct -f json"));
        assert!(json.contains(&format!("\"total\": \"{lines}\"")), "{flags}: {json}");
    }
    assert_eq!(
        folder.stdout("-b 6x5..6 --kind closed --distinct -f csv"),
        "board,closed,cycles\n6x5,3,3\n6x6,1245,1245\n"
    );
    for flags in ["--by start", "-f svg", "--checkpoint file -s a1", "-b 3x30 --played a1"] {
        folder.run(&format!("count --distinct {flags}")).code(2).stdout("");
    }
    assert_eq!(folder.files(), 0);
}

#[test]
fn a_bfile_has_the_terms_that_the_oeis_would() {
    let terms = |flags: &str| {
        let file = output(&format!("{flags} -f bfile"));
        Vec::from_iter(file.lines().filter(|line| !line.starts_with('#'))).join(", ")
    };
    // OEIS A120443 and A003763, and half of A165134 but for its first term.
    assert_eq!(terms("-b 1..4 --piece wazir"), "1 1, 2 4, 3 20, 4 276");
    assert_eq!(terms("-b 3..6 --piece wazir --kind closed"), "3 0, 4 6, 5 0, 6 1072");
    assert_eq!(terms("-b 4..5"), "4 0, 5 864");
    assert_eq!(terms("-b 4..5x5 -s a1"), "4 32, 5 304");
    assert_eq!(terms("-b 5..6 --kind closed --distinct"), "5 0, 6 1245");
    for flags in ["-b 5", "-b 5 --distinct"] {
        Folder::new().run(&format!("{flags} -f bfile")).code(2).stderr(contains("a range"));
    }
}
