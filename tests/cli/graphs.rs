//! `--graph`, `--use`, `--avoid`, and the rows by move and by symmetry.

use predicates::str::contains;

use crate::common::{Folder, output, stdout};

/// A square with one diagonal.
const KITE: &str = "board,open,closed,total,cycles\nstdin,4,8,12,1\n";

fn count(graph: &str) -> assert_cmd::assert::Assert {
    Folder::new().feed("count --graph - --by board -f csv", graph)
}

#[test]
fn every_way_to_write_a_graph_gives_the_same_count() {
    for graph in [
        "0 1\n1 2\n2 3\n3 0\n0 2\n",
        "# networkx\n0 1 {}\n1 2 {'weight': 3}\n2 3 {}\n3 0 {}\n0 2 {}",
        "(0, 0) (0, 1) {}\n(0, 1) (1, 1) {}\n(1, 1) (1, 0) {}\n(1, 0) (0, 0) {}\n(0, 0) (1, 1) {}",
        "0 1 0.5\r\n1 2 2.5\r\n2 3 1.0\r\n3 0 7.0\r\n0 2 1.0\r\n",
        "\u{feff}My kite;;\n;;\nWeight;Source;TARGET\n1;New York;b\n2;b;c\n;;\n1;c;d\n1;d;New York\n4;c;New York",
        ",source,target\n0,a,b\n1,b,c\n2,c,d\n3,d,a\n4,a,c\n",
        "\"a, \"\"x\"\"\",b\nb,c\nc,d\nd,\"a, \"\"x\"\"\"\nc,\"a, \"\"x\"\"\"\n",
        "a\tb\rb\tc\rc\td\rd\ta\ra\tc\rc\ta\rb\tb\r",
        "A small kite\n1 2\n2 3\n3 4\n4 1\n1 3\n",
        "u v\n1 2\n2 3\n3 4\n4 1\n1 3\n",
        "4 5\n1 2\n2 3\n3 4\n4 1\n1 3\n",
        "```\na A\nA b\nb B\nB a\na b\n```\n",
        "a-b\nb-c\nc-d\nd-a\na-c\n",
        "a -- b\nb -- c\nc -- d\nd -- a\na -- c\n",
        "(1, 2)\n(2, 3)\n(3, 4)\n(4, 1)\n(1, 3)\n",
        "c a kite\np edge 4 5\ne 1 2\ne 2 3\n\nE 3 4\ne 4 1\ne 1 3\n",
        "NAME : kite\nTYPE : HCP\nDIMENSION : 4\nEDGE_DATA_FORMAT : EDGE_LIST\nEDGE_DATA_SECTION\n1 2\n2 3\n3 4\n4 1\n1 3\n-1\nEOF\n",
        "type: hcp\ndimension: 4\nedge_data_format: adj_list\nedge_data_section\n1 2 3 4 -1\n3 2 4 -1\n-1\n",
        r#"{"nodes":[{"id":0},{"id":1},{"id":2},{"id":[3]}],"links":[{"source":0,"target":1},{"source":1,"target":2},
            {"source":2,"target":[3]},{"source":[3],"target":0},{"source":0,"target":2}]}"#,
    ] {
        assert_eq!(stdout(&count(graph).success()), KITE, "{graph}");
    }
    assert_eq!(stdout(&count(">>graph6<<C|\n").success()), KITE.replace("stdin", "C|"));
}

#[test]
fn a_graph_that_is_directed_false_or_ambiguous_is_refused_with_the_cause() {
    for (graph, cause) in [
        ("", "there is no link here"),
        ("a -> b\nb -> c\n", "line 1: this is a directed graph"),
        ("Source,Target,Type\na,b,Directed\n", "line 2: this is a directed graph"),
        ("&C]|w\n", "a directed graph"),
        ("p sp 2 1\na 1 2 5\n", "line 2: this is a directed graph"),
        (r#"{"directed":true,"nodes":[],"edges":[]}"#, "a directed graph"),
        (":Fa@x^\n", "sparse6"),
        ("p edge 3 3\ne 1 2\ne 2 3\n", "the header has 3 edges, and the file has 2"),
        ("p edge 3 1\ne 1 4\n", "line 2: the header has vertices from 1 to 3"),
        ("p edge 99999999999 0\n", "from 1 to 30000 vertices"),
        ("DIMENSION: 3\nEDGE_DATA_SECTION\n1 2\n2 3\n", "cut short"),
        ("TYPE: TSP\nDIMENSION: 3\n", "only the type HCP"),
        ("C|\nC||\n", "line 2: this is neither a whole graph"),
        ("0 1 2\n1 2 3\n2 3 0\n", "more than two columns"),
        ("0 1 1 0\n1 0 1 1\n1 1 0 1\n0 1 1 0\n", "more than two columns"),
        ("My kite\na b\nb c\nc a\n", "line 1: this may be a title"),
        ("3 2\n1 2\n1 3\n", "line 1: this may be a link, or the numbers"),
        ("Rome,Oslo\nOslo,Bern\nBern,ROME.\n", "\"Rome\" and \"ROME.\" may be one vertex or two"),
        ("\u{e9} b\nb c\nc e\u{301}\n", "may be one vertex or two"),
        ("a\u{1b} b\n", "no text"),
    ] {
        count(graph).code(2).stdout("").stderr(contains(cause));
    }
}

#[test]
fn a_stream_has_a_row_for_each_graph() {
    let rows = "board,open,closed,total,cycles\n'@,1,0,1,0\nA?,0,0,0,0\nA_,2,0,2,0\nC~,0,24,24,3\n";
    assert_eq!(
        stdout(&Folder::new().feed("--graph - -f csv", ">A geng\n@\nA?\nA_\nC~\n").success()),
        rows
    );
    Folder::new().feed("compare --graph -", "A_\nC~\n").success().stdout(contains("C~"));
    Folder::new().feed("solve --graph -", "A_\nC~\n").code(2).stderr(contains("several graphs"));
}

#[test]
fn names_stay_text_and_every_tour_that_is_written_is_read_back() {
    let folder = Folder::new();
    folder.write("g.csv", "from,to\n=SUM(A1),New York\nNew York,New\nNew,\"a,\"\"b\"\nNew,=SUM(A1)\n\"a,\"\"b\",=SUM(A1)\n");
    let rows = folder.stdout("--graph g.csv -f csv");
    assert!(
        rows.starts_with("square,row,col,open,closed,total\n'=SUM(A1),,,0,2,2\nNew York,,,2,2,4\n"),
        "{rows}"
    );
    for format in ["text", "csv", "tsv", "json"] {
        let tour = folder.stdout(&format!("solve --graph g.csv --kind closed -f {format}"));
        folder
            .feed("check --graph g.csv", tour)
            .success()
            .stdout(contains("closed tour from \"=SUM(A1)\""));
    }
    for format in ["text", "csv", "jsonl"] {
        let tours = folder.stdout(&format!("list --graph g.csv -f {format}"));
        folder
            .feed("check --graph g.csv --each-line", &*tours)
            .success()
            .stdout(contains("tours: 12 (4 open"));
        assert_eq!(
            stdout(&folder.feed("check --graph g.csv", tours).success()).lines().count(),
            12
        );
    }
    folder
        .feed("check --graph g.csv", "New York, New")
        .code(2)
        .stderr(contains("put each name in double quotes"));
    folder
        .feed("check --graph g.csv", r#"["New York", "a,\"b"]"#)
        .code(1)
        .stdout(contains("is no link"));
    folder.run("hint --graph g.csv --played New").success().stdout(contains("The path is on New"));
    folder.run("sample --graph g.csv -s Old").code(2).stderr(contains("no vertex \"Old\""));
    for command in ["solve -f grid", "count -o a.svg", "list -f grid", "compare -o a.html"] {
        folder
            .run(&format!("{command} --graph g.csv"))
            .code(2)
            .stderr(contains("format shows a grid"));
    }
    folder
        .run("--graph g.csv --piece king")
        .code(2)
        .stderr(contains("--graph cannot be used with --piece"));
}

#[test]
fn a_link_is_used_or_avoided_as_its_row_says() {
    let total = |flags: &str| {
        let row = output(&format!("-b 5x6 --by board -f csv {flags}"));
        row.rsplit(',').nth(1).unwrap().parse::<u64>().unwrap()
    };
    let used = total("--use e4-c3");
    assert_eq!(used + total("--avoid c3-e4"), 37_568);
    assert!(output("-b 5x6 --by move -f csv").contains(&format!("\ne4,c3,{used}\n")));
    assert!(output("-b 5x6 --by move -f svg").contains("Tours by each move on 5x6"));
    for (flags, cause) in [
        ("--use a1-b2", "a1-b2 is no knight move"),
        ("--use a1-b3-c5-e4", "give each link its two ends"),
        ("--use a1-b3 --avoid b3-a1", "cannot be both used and avoided"),
        ("--avoid a1-b3 --played a1,b3", "a link to avoid"),
    ] {
        Folder::new().run(flags).code(2).stderr(contains(cause));
    }
    let tour = output("solve --kind closed --played a1,b3 -f text");
    Folder::new().feed("check -b 6 --use c2-a1", &*tour).success();
    Folder::new()
        .feed("check -b 6 --avoid c2-a1", tour)
        .code(1)
        .stdout(contains("should not close by c2-a1"));
}

#[test]
fn a_range_by_symmetry_begins_each_row_with_its_board() {
    let rows = "board,symmetry,order,open\n4x3,none,1,1\n4x3,half turn,2,2\n4x4,none,1,0\n";
    assert_eq!(output("-b 4x3..4 --kind open --by symmetry -f csv"), rows);
}
