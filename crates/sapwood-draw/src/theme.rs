//! The one set of colours, for light and dark.

use std::fmt::Write;
use std::sync::LazyLock;

/// The colour of a thing in a picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Tone {
    #[default]
    Plain,
    Blue,
    Green,
    Violet,
    Teal,
    Rose,
    /// What the reader asked about.
    Marked,
    /// What is not really there: padding, or something left out.
    Faint,
}

/// The CSS of every picture. A page that shows [`Picture::inline`](crate::Picture::inline) includes it once.
pub fn stylesheet() -> &'static str {
    static SHEET: LazyLock<String> = LazyLock::new(write_stylesheet);
    &SHEET
}

/// A colour on a light background and on a dark one.
type Pair = [&'static str; 2];

const PAPER: Pair = ["#ffffff", "#171b1a"];
const TEXT: Pair = ["#222826", "#e3e8e4"];
const SOFT: Pair = ["#626b66", "#9aa59f"];
const LINE: Pair = ["#98a29c", "#68736d"];

/// What each tone looks like.
pub(crate) struct Colours {
    pub class: &'static str,
    pub fill: Pair,
    pub border: Pair,
    ink: Pair,
    ansi: &'static str,
}

impl Tone {
    const ALL: [Self; 8] =
        [Self::Plain, Self::Blue, Self::Green, Self::Violet, Self::Teal, Self::Rose, Self::Marked, Self::Faint];

    /// `text` in this tone for a terminal, if `colour` is on.
    pub fn paint(self, text: &str, colour: bool) -> String {
        if colour { format!("\x1b[{}m{text}\x1b[0m", self.colours().ansi) } else { text.to_owned() }
    }

    pub(crate) fn colours(self) -> Colours {
        let (class, fill, border, ink, ansi) = match self {
            Self::Plain => ("plain", ["#f7f8f5", "#222826"], ["#b9c1ba", "#4c5651"], TEXT, "1"),
            Self::Blue => ("blue", ["#e9f1fc", "#1b2a3f"], ["#8fb2e3", "#41669b"], ["#1d4f96", "#9ec4fa"], "34"),
            Self::Green => ("green", ["#e9f6ea", "#1b3022"], ["#8cc398", "#3f7a50"], ["#1f6b36", "#94dba8"], "32"),
            Self::Violet => ("violet", ["#f2ecfb", "#2b2340"], ["#b7a0e0", "#6f58a6"], ["#5d3aa3", "#c8b1f7"], "35"),
            Self::Teal => ("teal", ["#e3f5f4", "#163031"], ["#7dc2bf", "#357a79"], ["#0f6664", "#86dad6"], "36"),
            Self::Rose => ("rose", ["#fdecec", "#3a2023"], ["#e6a0a3", "#9a4d53"], ["#a12c35", "#f7a8ad"], "31"),
            Self::Marked => ("marked", ["#ffe9ad", "#54400d"], ["#d18d00", "#e8ad2e"], ["#6b4500", "#ffe09a"], "1;33"),
            Self::Faint => ("faint", PAPER, ["#ccd2cc", "#3d4541"], SOFT, "2"),
        };
        Colours { class, fill, border, ink, ansi }
    }
}

fn write_stylesheet() -> String {
    // The plain colour comes first, for converters that know no `light-dark`.
    let set =
        |property: &str, [light, dark]: Pair| format!("{property}:{light};{property}:light-dark({light},{dark});");
    let fonts = "ui-monospace,'SF Mono',Menlo,Consolas,'DejaVu Sans Mono','Noto Sans Mono CJK SC',monospace";
    let mut sheet = String::new();
    let mut rule = |selector: &str, body: String| _ = writeln!(sheet, ".sapwood{selector}{{{body}}}");
    rule(":root", "color-scheme:light dark".into());
    rule(" text", format!("font-family:{fonts};font-size:13px;white-space:pre;{}", set("fill", TEXT)));
    rule(" .paper", set("fill", PAPER));
    rule(" .strong", "font-weight:600".into());
    rule(" .small", format!("font-size:11px;{}", set("fill", SOFT)));
    rule(" .halo", format!("paint-order:stroke;stroke-width:4px;stroke-linejoin:round;{}", set("stroke", PAPER)));
    rule(" .middle", "text-anchor:middle".into());
    rule(" .end", "text-anchor:end".into());
    rule(" .area", "fill:transparent".into());
    rule(" .line", format!("fill:none;stroke-width:1.3px;{}", set("stroke", LINE)));
    rule(" .head", set("fill", LINE));
    rule(" .dashed", "stroke-dasharray:5 4".into());
    for tone in Tone::ALL {
        let Colours { class, fill, border, ink, .. } = tone.colours();
        rule(&format!(" rect.{class}"), set("fill", fill) + &set("stroke", border));
        rule(&format!(" text.{class}"), set("fill", ink));
        if tone != Tone::Plain {
            rule(&format!(" .line.{class}"), set("stroke", border));
            rule(&format!(" .head.{class}"), set("fill", border));
        }
    }
    rule(" rect.faint", "stroke-dasharray:3 3".into());
    rule(" rect.marked", "stroke-width:1.8px".into());
    rule(" .line.marked", "stroke-width:2.4px".into());
    sheet
}
