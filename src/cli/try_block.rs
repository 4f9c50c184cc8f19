//! The `try` command, which evaluates one settings block that is given on the command line.

use crate::block::{Block, Plan};
use crate::host::{Report, SourceMap, workers};
use crate::render::{Format, Rendered};
use crate::settings::BookConfig;
use crate::views;

/// Evaluates a block whose info string is made of the `key=value` arguments, and returns its results as Markdown.
pub(super) fn evaluate(arguments: &[String]) -> Result<String, Report> {
    let info = arguments.iter().map(|argument| as_word(argument)).collect::<Vec<_>>().join(" ");
    let config = BookConfig::default();
    let block = Block::of_info(&info);
    let sections = Plan::of([&block], &config)
        .evaluate_all(workers::in_parallel, |_, evaluated| {
            views::sections(&evaluated?, config.language)
                .map(|sections| Rendered::of(&sections, Format::Markdown, &config))
        })
        .remove(0);
    let sections = sections.map_err(|error| Report::of(&error, &SourceMap::of_text("arguments", &info)))?;
    Ok(sections.text)
}

/// Turns an argument into a setting of an info string. A value with spaces gets back the quotes that the shell removed,
/// and a TOML list such as `[1,2]` loses its brackets.
fn as_word(argument: &str) -> String {
    let Some((key, value)) = argument.split_once('=') else { return argument.to_owned() };
    let value =
        value.strip_prefix('[').and_then(|list| list.strip_suffix(']')).filter(|_| key != "caption").unwrap_or(value);
    if value.starts_with(['"', '\'']) || !value.contains(char::is_whitespace) {
        return format!("{key}={value}");
    }
    format!("{key}=\"{}\"", value.replace('\\', "\\\\").replace('"', "\\\""))
}
