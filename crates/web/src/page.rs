//! One HTML file that holds a comparison, its styles and its scripts.

use crate::comparison::ComparisonData;

const TEMPLATE: &str = include_str!("../page/compare.html");

const STYLES: &[&str] = &[
    include_str!("../view/base.css"),
    include_str!("../view/column.css"),
    include_str!("../view/comparison.css"),
    include_str!("../view/transport.css"),
    include_str!("../view/summary.css"),
];

/// Each after those that it imports.
const MODULES: &[&str] = &[
    include_str!("../view/dom.js"),
    include_str!("../view/moments.js"),
    include_str!("../view/theme.js"),
    include_str!("../view/tokens.js"),
    include_str!("../view/assembly.js"),
    include_str!("../view/c-source.js"),
    include_str!("../view/arrows.js"),
    include_str!("../view/rows.js"),
    include_str!("../view/stack.js"),
    include_str!("../view/column.js"),
    include_str!("../view/recorded-column.js"),
    include_str!("../view/position.js"),
    include_str!("../view/notices.js"),
    include_str!("../view/timeline.js"),
    include_str!("../view/transport.js"),
    include_str!("../view/summary.js"),
    include_str!("../view/comparison.js"),
    include_str!("../page/main.js"),
];

pub fn page(comparison: &ComparisonData) -> String {
    // Without their imports the modules are one module, so no bundler is needed.
    let lines = MODULES.iter().flat_map(|module| module.lines());
    let script: Vec<_> = lines.filter(|line| !line.starts_with("import ")).collect();
    // With no `<` in it, nothing in a user's text can close the element that holds the data.
    let data = serde_json::to_string(comparison).expect("it has only strings for keys");
    let data = data.replace('<', "\\u003c");
    let contents = format!(
        "<style>\n{}</style>\n\
         <script type=\"application/json\" id=\"data\">{data}</script>\n\
         <script type=\"module\">\n{}\n</script>",
        STYLES.concat(),
        script.join("\n"),
    );
    TEMPLATE.replace("<!-- contents -->", &contents)
}
