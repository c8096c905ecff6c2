use serde::{Deserialize, Serialize};

/// The human language of explanations.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Lang {
    /// English.
    #[default]
    En,
    /// Simplified Chinese.
    Zh,
}

/// Declares a page of the message catalogue: each entry, with its two translations side by side, becomes a function
/// from a [`Lang`] and its arguments (anything that is `Display`) to a `String`.
///
/// ```
/// use sapwood_source::{Lang, messages};
///
/// messages! {
///     undeclared(name) { en: "`{name}` is not declared", zh: "`{name}` 未声明" }
///     done() { en: "done", zh: "完成" }
/// }
///
/// assert_eq!(undeclared(Lang::Zh, "x"), "`x` 未声明");
/// ```
///
/// A missing translation does not compile, and neither does one that leaves out an argument:
///
/// ```compile_fail
/// sapwood_source::messages! {
///     undeclared(name) { en: "`{name}` is not declared", zh: "未声明" }
/// }
/// ```
#[macro_export]
macro_rules! messages {
    ($($name:ident($($argument:ident),* $(,)?) { en: $en:literal, zh: $zh:literal $(,)? })*) => {$(
        #[doc = concat!("```text\n", $en, "\n```")]
        #[allow(clippy::too_many_arguments, clippy::useless_format)]
        pub fn $name(lang: $crate::Lang, $($argument: impl ::std::fmt::Display),*) -> String {
            match lang {
                $crate::Lang::En => format!($en, $($argument = $argument),*),
                $crate::Lang::Zh => format!($zh, $($argument = $argument),*),
            }
        }
    )*};
}
