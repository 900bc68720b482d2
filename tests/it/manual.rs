//! The examples in the manual. `TRYCMD=overwrite cargo test manual` brings their output up to date.

#[test]
fn its_examples_give_the_output_that_it_shows() {
    trycmd::TestCases::new().env("COLUMNS", "80").case("README.md").case("docs/*.md");
}
