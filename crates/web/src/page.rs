//! One HTML file that holds a comparison, its styles and its scripts.

use crate::Show;

const TEMPLATE: &str = include_str!("../page/compare.html");

const STYLES: [&str; 3] = [
    include_str!("../view/base.css"),
    include_str!("../view/column.css"),
    include_str!("../view/comparison.css"),
];

/// Each after those that it imports.
const MODULES: [&str; 11] = [
    include_str!("../view/dom.js"),
    include_str!("../view/data.js"),
    include_str!("../view/theme.js"),
    include_str!("../view/tokens.js"),
    include_str!("../view/source.js"),
    include_str!("../view/stack.js"),
    include_str!("../view/column.js"),
    include_str!("../view/timeline.js"),
    include_str!("../view/summary.js"),
    include_str!("../view/comparison.js"),
    include_str!("../page/main.js"),
];

pub fn page(show: &Show) -> String {
    // Without their imports the modules are one module, so no bundler is needed.
    let lines = MODULES.iter().flat_map(|module| module.lines());
    let script: Vec<_> = lines.filter(|line| !line.starts_with("import ")).collect();
    // With no `<` in it, nothing in a user's text can close the element that holds the data.
    let data = serde_json::to_string(show).expect("a show has only strings for keys");
    let data = data.replace('<', "\\u003c");
    let contents = format!(
        "<style>\n{}</style>\n\
         <script type=\"application/json\" id=\"show\">{data}</script>\n\
         <script type=\"module\">\n{}\n</script>",
        STYLES.concat(),
        script.join("\n"),
    );
    TEMPLATE.replace("<!-- contents -->", &contents)
}
