//! Pictures and pages. What the pages do in a browser is tested in tests/browser.

use predicates::str::contains;

use crate::common::*;

#[test]
fn a_picture_names_its_piece_and_wrap_and_breaks_its_line_at_a_seam() {
    let picture = output("solve -b 5 --wrap cols --played c2,a1,e3,c4 --rule-only -f svg");
    assert!(picture.contains("<title>5x5 (knight, cylinder of cols): "));
    let line = "<polyline points=\"2,3 0,4\"/>\n<path d=\"M0 4L-0.5 3M4.5 3L4 2\"/>\n\
                <polyline points=\"4,2 2,1";
    assert!(picture.contains(line), "{picture}");
    for (flags, title) in [
        ("--piece king --holes a1", "4x4 with 1 hole (king): "),
        ("--piece 0:1,2:2 --wrap torus", "4x4 (0:1,2:2 leaper, torus): "),
    ] {
        assert!(output(&format!("solve -b 4 -s b2 --rule-only -f svg {flags}")).contains(title));
    }
}

#[test]
fn a_route_in_csv_has_a_line_for_each_step() {
    let (csv, text) = (output("solve -b 3x4 -s a3 -f csv"), output("solve -b 3x4 -s a3 -f text"));
    assert!(csv.starts_with("step,square,row,col\n1,a3,1,1\n2,c2,2,3\n"));
    assert!(
        csv.lines().skip(1).map(|line| line.split(',').nth(1).unwrap()).eq(text.split_whitespace())
    );
}

#[test]
fn a_page_is_one_file_and_too_large_a_board_is_pointed_to_svg() {
    let folder = Folder::new();
    folder.stdout("solve -o tour.html");
    let page = folder.read("tour.html");
    assert!(page.starts_with("<!doctype html>") && page.ends_with("</html>\n"));
    assert!(!page.contains("\nimport ") && !page.contains(" src="));
    folder.run("solve -b 6x201 -o tour.html").code(2).stderr(contains("svg"));
    assert_eq!((folder.read("tour.html"), folder.files()), (page, 1));
}
