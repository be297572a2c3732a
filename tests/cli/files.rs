//! A file holds what its name says, under a title that says what was asked, or stays as it was.

use calamine::{Data, Reader, Xlsx};
use predicates::prelude::PredicateBooleanExt;
use predicates::str::{contains, starts_with};

use crate::common::*;

#[test]
fn a_name_that_promises_something_else_is_refused_before_the_search() {
    let folder = Folder::new();
    // None of these searches would end.
    for (arguments, cause) in [
        ("count -b 8 --engine naive -o x.PNG", "end the name in .table, .csv, .tsv, .xlsx, .json"),
        ("count -b 8 --engine naive -o x.html", "no html format"),
        ("count -b 8 --engine naive -o x.csv.gz", "no gz format"),
        ("count -b 8 --engine naive -f xlsx -o x.txt", ".xlsx"),
        ("count -b 8 --engine naive --by ends -f svg", "leave out --by"),
        ("count -b 8 --engine naive --by board -o x.svg", "leave out --by"),
        ("count -b 3x600 --by ends -o x.xlsx", "too large for a sheet"),
        ("compare -b 1024 -o x.xlsx", "too large for a sheet"),
        ("list -b 8 -o x.xlsx", "no xlsx format"),
        ("list -b 8 -o x.7z", "no 7z format"),
        ("list -b 8 -f grid -o x.csv", "leave out --format"),
        ("generate man -o x.pdf", "no pdf format"),
    ] {
        folder.run(arguments).code(2).stdout("").stderr(contains(cause));
        assert_eq!(folder.files(), 0, "{arguments}");
    }
}

#[test]
fn a_name_that_promises_nothing_takes_the_format_of_the_flag() {
    let (folder, arrows) = (Folder::new(), output("solve -f arrows"));
    for name in ["x", "x.txt", "x.OUT", "x.log", "x.1", "x.6x6", ".hidden", "x.arrows"] {
        folder.run(&format!("solve -f arrows -o {name}")).success().stderr("");
        assert_eq!(folder.read(name), arrows);
    }
    assert_eq!(folder.stdout("-b 5 -f json -o x.csv"), output("-b 5 -f json"));
    assert_eq!(folder.read("x.csv"), output("-b 5 -f csv"));
    folder.stdout("generate zsh -o x.zsh");
}

#[test]
fn tsv_is_csv_with_tabs() {
    let folder = Folder::new();
    for command in
        ["count -b 5", "compare -b 5", "solve -s a1,b1", "list -b 3x4", "hint --played a1"]
    {
        folder.stdout(&format!("{command} -o x.TSV"));
        assert_eq!(folder.read("x.TSV"), output(&format!("{command} -f csv")).replace(',', "\t"));
    }
}

#[test]
fn a_workbook_has_the_rows_of_the_csv_and_every_digit() {
    let folder = Folder::new();
    folder.stdout("-b 5 --checkpoint file");
    for command in ["count -b 3x1..40", "count -b 5 --by ends", "merge file", "compare -b 5"] {
        let table = folder.stdout(&format!("{command} -f xlsx -o x.xlsx -o x.csv"));
        assert_eq!(table, folder.stdout(command));
        let bytes = std::fs::read(folder.path("x.xlsx")).unwrap();
        folder.run(&format!("{command} -f xlsx")).success().stdout(bytes.clone());
        let cell = |field: &str| match field.parse() {
            Ok(number) if field.len() <= 15 => Data::Float(number),
            _ if field.is_empty() => Data::Empty,
            _ => Data::String(field.to_owned()),
        };
        let csv = folder.read("x.csv");
        let rows = csv.lines().map(|line| Vec::from_iter(line.split(',').map(cell)));
        let sheets = Xlsx::new(std::io::Cursor::new(bytes)).unwrap().worksheets();
        assert_eq!(Vec::from_iter(sheets[0].1.rows()), Vec::from_iter(rows), "{command}");
    }
}

#[test]
fn without_a_whole_answer_the_old_file_stays() {
    for (arguments, name, code) in [
        ("solve -b 9 --kind closed", "keep.svg", 1),
        ("solve -s a1,z9", "keep.txt", 2),
        ("list -b 4", "keep.csv", 1),
        ("sample -b 4", "keep.txt", 1),
        ("puzzle -b 4", "keep.svg", 1),
        ("check", "keep.txt", 2),
        ("hint -b 8 --played a1 --time-limit 1ns", "keep.csv", 3),
        ("count -b 5..8 --engine walk --time-limit 0.2s", "keep.xlsx", 3),
        ("compare -b 200 --time-limit 0.2s", "keep.csv", 3),
    ] {
        let folder = Folder::new();
        folder.write(name, "OLD");
        folder.run(&format!("{arguments} -o {name}")).code(code);
        assert_eq!((folder.read(name).as_str(), folder.files()), ("OLD", 1), "{arguments}");
    }
}

#[test]
fn the_finished_rows_of_a_stopped_comparison_are_printed_and_not_saved() {
    let folder = Folder::new();
    let run = folder.run("compare -b 5 -s c5 --time-limit 1ns -f csv -o new.csv");
    run.code(3).stdout(starts_with("square,").and(contains("\nc5,")));
    assert_eq!(folder.files(), 0);
}

#[test]
fn a_title_says_all_that_was_asked() {
    for (question, title) in [
        ("-b 3x4..12 -s a1", "Tours on 3x4 to 3x12, from a1"),
        ("-b 4..5x3 -s 1,1", "Tours on 4x3, from a4, to 5x3, from a5"),
        ("-b 5..6 --kind closed --distinct", "Distinct closed tours on 5x5 to 6x6"),
        ("-b 5 --kind open", "Open tours from each start on 5x5"),
        ("-b 5 --played a1,b3 --end c3", "Tours on 5x5, beginning a1 b3, ending on c3"),
        (
            "-b 3x4 --holes b2 --piece king --wrap both -s a1,c1 --kind closed",
            "Closed tours on 3x4 with 1 hole (king, torus), from a1 c1",
        ),
    ] {
        assert!(output(question).starts_with(&format!("{title}\n")), "{question}");
        assert!(
            output(&format!("{question} -f svg")).contains(&format!("<title>{title}")),
            "{question}"
        );
    }
    for (command, title) in [
        ("solve --kind closed -s c3 -f svg", ">Closed tour on 6x6, from c3<"),
        ("solve --played a1,b3 -f html", ">Tour on 6x6, beginning a1 b3<"),
        ("solve -b 5 -s c5 --rule-only -f svg", "Warnsdorff's rule on 5x5, from c5"),
        ("puzzle -b 5 --kind open --seed 1 -f svg", ">Open tour puzzle on 5x5, "),
    ] {
        assert!(output(command).contains(title), "{command}");
    }
    let longest = Folder::new().run("solve -b 5 --kind closed -s a1 -f svg");
    longest.code(1).stdout(contains(">No closed tour on 5x5, from a1: "));
}

#[cfg(target_os = "linux")]
mod on_linux {
    use std::fs;
    use std::io::{Read, Write};
    use std::process::{Child, Command, Stdio};
    use std::thread::sleep;
    use std::time::Duration;

    use super::*;
    use crate::processes::{signal, with_signals};

    fn spawn(folder: &Folder, signals: &str, arguments: &str) -> Child {
        let mut command = with_signals(folder, signals, arguments);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap()
    }

    #[test]
    fn a_workbook_a_page_or_a_picture_never_goes_to_a_terminal() {
        for (command, format) in [
            ("-b 5", "xlsx"),
            ("-b 5 -o /dev/tty", "xlsx"),
            ("solve -b 8", "html"),
            ("solve -b 8", "svg"),
        ] {
            let (job, mut script) =
                (format!("\"$BINARY\" {command} -f {format}"), Command::new("script"));
            script.args(["-qec", &job, "/dev/null"]).env("BINARY", BINARY);
            let advice = contains(format!("-o FILE.{format}"));
            assert_cmd::Command::from_std(script).assert().code(2).stdout(advice);
        }
    }

    #[test]
    fn ctrl_c_leaves_no_scratch_block() {
        let folder = Folder::new();
        let job = "-b 8 --by board -j 1 --memory 80M --scratch disk";
        let mut child = spawn(&folder, "--default-signal", job);
        let folders = || fs::read_dir(folder.path("disk")).into_iter().flatten().flatten();
        while folders().all(|own| fs::read_dir(own.path()).into_iter().flatten().count() < 3) {
            assert!(child.try_wait().unwrap().is_none(), "the count wrote no blocks");
            sleep(Duration::from_millis(10));
        }
        signal(&child, "INT");
        assert_eq!((child.wait().unwrap().code(), folders().count()), (Some(130), 0));
    }

    #[test]
    fn a_signal_ends_a_run_that_waits_on_a_pipe_unless_it_was_ignored() {
        let folder = Folder::new();
        for (signals, code) in [("--default-signal", 130), ("--ignore-signal=INT", 0)] {
            let mut child = spawn(&folder, signals, "solve -s -");
            let (mut stdin, mut stdout) =
                (child.stdin.take().unwrap(), child.stdout.take().unwrap());
            stdin.write_all(b"a1\na1\n").and_then(|()| stdout.read_exact(&mut [0])).unwrap();
            signal(&child, "INT");
            let _still_open = (code != 0).then_some(stdin);
            assert_eq!(child.wait().unwrap().code(), Some(code));
        }
        let mut child = spawn(&folder, "--default-signal", "solve -b 500");
        child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        signal(&child, "TERM");
        assert_eq!(child.wait().unwrap().code(), Some(143));
    }
}
