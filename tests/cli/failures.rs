//! Bad input gets a message that names the cause, and loses nothing.

use predicates::str::{contains, ends_with};

use crate::common::Folder;

#[test]
fn bad_usage_names_its_cause_and_leaves_files_alone() {
    let folder = Folder::new();
    folder.write("old.csv", "kept");
    folder.write("map", "...\n...\n");
    for (arguments, cause) in [
        ("-b 12 -o old.csv", "of memory"),
        ("-b 9 --engine walk", "at most 64"),
        ("-b 5..6 --by start", "leave out --by"),
        ("list -b 5..6", "range"),
        ("--piece 0:0", "no move"),
        ("--wrap sphere", "cylinder"),
        ("list -b 9 -o old.csv", "at most 64"),
        ("solve -b 2001", "from 1 to 2000"),
        ("-b 5 solve", "put a command before its flags"),
        ("-b six", "ROWSxCOLS"),
        ("-s g1 -o old.csv", "g1 is off the 6x6 board"),
        ("-s a1 --holes a1", "a1 is a hole"),
        ("-s ,", "no square is given"),
        ("--holes a1-a3", "range"),
        ("-b 1 --holes a1", "every square"),
        ("--played a1,a2", "a1 to a2 is no knight move"),
        ("--played a1,b3,a1", "visited twice"),
        ("--played a1 -s a1", "cannot be used with"),
        ("--map map -b 5", "cannot be used with"),
        ("--map nowhere", "nowhere"),
        ("-s a1 --end a1", "--kind closed"),
        ("solve -s a1 --end a1", "--kind closed"),
        ("--memory 1M", "too small"),
        ("--memory lots", "like 500M"),
        ("--time-limit soon", "like 30s"),
        ("-j 99999", "1024"),
        ("compare --order 11345678", "each of the digits"),
        ("list -f bfile", "possible values"),
        ("list -f svg", "at most 36 tours"),
        ("list -o tours.xlsx", "no xlsx format"),
        ("solve -s a1,b1 -f svg", "one start"),
        ("solve -s -", "no square is given"),
        ("--shard 5/4 --checkpoint new", "I from 1 to N"),
        ("--shard 1/4", "--checkpoint"),
        ("--checkpoint new --engine walk", "sweep"),
        ("--checkpoint old.csv", "not a destrier checkpoint"),
        ("--checkpoint new -o ./new", "also an input"),
        ("--map map -o map", "also an input"),
        ("check old.csv -o old.csv -f text", "cannot write"),
        ("merge old.csv -o old.csv", "also an input"),
        ("check", "empty"),
        ("check --each-line", "empty"),
        ("-b 8 -o nowhere/counts.csv", "cannot write nowhere/counts.csv"),
        ("-b 8 -o .", "folder"),
    ] {
        folder
            .run(arguments)
            .append_context("arguments", arguments)
            .code(2)
            .stdout("")
            .stderr(contains(cause));
        assert_eq!((folder.read("old.csv").as_str(), folder.files()), ("kept", 2), "{arguments}");
    }
}

#[test]
fn a_time_limit_gives_up_and_leaves_the_old_file() {
    let folder = Folder::new();
    folder.write("old.csv", "kept");
    for command in ["count", "count --engine walk", "count --engine naive", "list"] {
        folder
            .run(&format!("{command} -b 8 --time-limit 100ms -o old.csv"))
            .code(3)
            .stderr(contains("gave up"));
        assert_eq!((folder.read("old.csv").as_str(), folder.files()), ("kept", 1));
    }
}

#[test]
fn what_a_time_limit_leaves_unknown_is_never_a_no() {
    let run = |arguments: &str| Folder::new().run(&format!("{arguments} --time-limit 1ns")).code(3);
    run("compare -b 5 -s c5 -f csv")
        .stdout(contains(",,,,,,,,\n"))
        .stderr(contains("to 25 squares"));
    run("hint -b 8 --played a1 -f csv").stdout(contains("b3,6,2,unknown,\n"));
    run("solve -b 5 -s c5").stdout("");
}

#[test]
fn a_simple_reason_settles_a_huge_question() {
    Folder::new()
        .run("-b 7x9 --kind closed --engine walk")
        .success()
        .stderr(contains("even number"));
    Folder::new().run("-b 8 --holes a1,h8 -q").success().stdout(contains("0  total")).stderr("");
}

#[test]
fn a_file_past_the_limit_is_refused() {
    let folder = Folder::new();
    std::fs::File::create(folder.path("huge")).unwrap().set_len(1 << 30).unwrap();
    for command in ["check", "count --map", "merge", "count --checkpoint"] {
        folder.run(&format!("{command} huge")).code(2).stderr(contains("64 MiB"));
    }
}

#[test]
fn what_cannot_be_swept_is_refused_for_its_true_reason() {
    for (arguments, cause) in [
        ("-b 5..600 --memory 100M", "too wide"),
        ("-b 3x2000 -f json --memory 32M", "M is enough"),
        ("-b 3x2000 --by ends --memory 1G", "of memory"),
        ("-b 70x70 --piece wazir --wrap both --kind closed", "too wide"),
    ] {
        Folder::new().run(arguments).code(2).stdout("").stderr(contains(cause));
    }
}

#[test]
fn what_needs_no_sweep_is_not_refused_for_want_of_one() {
    for (arguments, last_row) in [
        ("-b 9x9..11 --piece camel", "9x11 piece=1:3,0,0,0,0\n"),
        ("-b 1x80..81 --piece 0:40,0:41", "162,162,1\n"),
        ("-b 101 --kind closed --end a101 --by board", "101x101,0,\n"),
    ] {
        Folder::new().run(&format!("{arguments} -f csv")).success().stdout(ends_with(last_row));
    }
}
