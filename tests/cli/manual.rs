//! Every `console` block of the README and the manual is run, and its output compared.

#[test]
fn the_examples_in_the_docs_are_true() {
    trycmd::TestCases::new().case("README.md").case("docs/*.md").run();
}
