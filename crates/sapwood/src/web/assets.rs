//! The files of `web/`, built into the binary.

use std::path::Path;

use sapwood_draw::escape_xml;
use sapwood_explain::explorer::Reply;
use sapwood_source::Lang;

use crate::source::Source;

macro_rules! embed {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../../../web/", $name)))),*]
    };
}

/// A file's path under `web/`, and its text.
type Asset = (&'static str, &'static str);

const STYLES: &[Asset] = embed!["style.css", "panes.css", "player.css"];
/// The player and all that it imports, each after its own imports.
const PLAYER: &[Asset] = embed![
    "dom.js",
    "strings.js",
    "links.js",
    "editor.js",
    "table.js",
    "picture.js",
    "pane.js",
    "stage.js",
    "player.js"
];
const HANDOUT: &[Asset] = embed!["handout.js"];
const EXPLORER: &[Asset] = embed![
    "index.html",
    "logo.svg",
    "main.js",
    "state.js",
    "views/calculators.js",
    "views/explore.js",
    "views/lessons.js",
    "views/parts.js",
    "views/steps.js",
    "views/tools.js",
];

/// Everything that the explorer's page loads.
pub fn served() -> impl Iterator<Item = Asset> {
    [PLAYER, EXPLORER].concat().into_iter().chain(styles())
}

/// One HTML file that plays the trace of `source` that is in `reply`, and loads nothing from anywhere.
pub fn handout(source: &Source, reply: &Reply, lang: Lang) -> serde_json::Result<String> {
    // The folders that the teacher keeps it in are nobody else's business.
    let mut title = String::new();
    if let Some(name) = source.path().and_then(Path::file_name) {
        escape_xml(&mut title, &format!("{} · ", name.display()));
    }
    // In JSON a `<` is always inside a string, where its escape cannot end the script element.
    let data = serde_json::to_string(reply)?.replace('<', "\\u003c");
    let style: String = styles().map(|(_, text)| text).collect();
    // As one module, the files see each other's names without imports.
    let lines = PLAYER.iter().chain(HANDOUT).flat_map(|(_, text)| text.split_inclusive('\n'));
    let script: String = lines.filter(|line| !line.starts_with("import ")).collect();
    let lang = if lang == Lang::Zh { "zh-Hans" } else { "en" };
    Ok(format!(
        r#"<!doctype html>
<html lang="{lang}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>{title}Sapwood</title>
<style>
{style}</style>
<body>
<script type="application/json" id="trace">{data}</script>
<script type="module">
{script}</script>
</html>
"#
    ))
}

/// The `Content-Type` of an asset.
pub fn media_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/html; charset=utf-8",
    }
}

fn styles() -> impl Iterator<Item = Asset> {
    STYLES.iter().copied().chain([("pictures.css", sapwood_draw::stylesheet())])
}
