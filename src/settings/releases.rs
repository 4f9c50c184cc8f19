//! Reads the value of the `go` key, which lists releases, ranges of releases, `all` or `latest`.

use semver::{Version, VersionReq};

use super::{Entry, Placed};
use crate::diagnostic::{Result, invalid};
use crate::runtime::Release;

fn is_comparison(text: &str) -> bool {
    text.starts_with(['<', '>', '=', '^', '~'])
}

pub(super) fn read(entry: &Entry) -> Result<Vec<Release>> {
    let items = entry.list()?;
    let one_string = |a: &Placed<&str>, b: &Placed<&str>| {
        entry.items.iter().any(|item| item.span.start <= a.span.start && b.span.end <= item.span.end)
    };
    let mut releases = Vec::new();
    // A comma usually separates items, but in `">=1.18, <1.22"` it joins the two bounds of one range.
    for group in items.chunk_by(|a, b| is_comparison(a.value) && is_comparison(b.value) && one_string(a, b)) {
        let text = group.iter().map(|item| item.value).collect::<Vec<_>>().join(", ");
        let named = named(&text).map_err(|message| {
            let error = invalid(group[0].span.to(group[group.len() - 1].span), message);
            // Tools that read `1.20` as a number turn it into `1.2`, so the author may mean the release with a 0 added.
            match format!("{text}0").parse::<Release>() {
                Ok(meant) => {
                    error.author_hint(entry.corrected("go", |item| item.replacen(&text, &meant.to_string(), 1)))
                }
                Err(_) => error
                    .author_hint("name a release such as \"1.22\", a range such as \">=1.18\", \"latest\" or \"all\""),
            }
        })?;
        for release in named {
            if !releases.contains(&release) {
                releases.push(release);
            }
        }
    }
    Ok(releases)
}

/// The releases that one item of the list names.
fn named(text: &str) -> std::result::Result<Vec<Release>, String> {
    let release = |text: &str| text.parse::<Release>().map_err(|unknown| unknown.to_string());
    let releases: Vec<_> = match (&*text.to_lowercase(), text.split_once(['-', '–'])) {
        ("all" | "*", _) => Release::all().collect(),
        ("latest", _) => vec![Release::NEWEST],
        (lower, _) if is_comparison(lower) => {
            let spaced = lower.replace("go", "").replace(", ", ",").replace(" <", ",<").replace(" >", ",>");
            let range = VersionReq::parse(&spaced)
                .map_err(|problem| format!("`{text}` is not a range of releases: {problem}"))?;
            // A release matches the range if one of its patches does. Only the patches next to a bound can decide that.
            let patches = || {
                range
                    .comparators
                    .iter()
                    .filter_map(|bound| bound.patch)
                    .flat_map(|patch| [patch.saturating_sub(1), patch])
                    .chain([0, u64::MAX])
            };
            let newest_in_range = |release: Release| {
                let patch =
                    patches().filter(|patch| range.matches(&Version::new(1, release.minor().into(), *patch))).max()?;
                format!("{release}.{patch}").parse().ok()
            };
            Release::all().filter_map(newest_in_range).collect()
        }
        (_, Some((first, last))) => {
            let (first, last) = (release(first)?, release(last)?);
            let within = Release::all().filter(|release| (first..=last.patched()).contains(release));
            within.map(|release| release.min(last)).collect()
        }
        _ => vec![release(text)?],
    };
    if releases.is_empty() {
        return Err(format!(
            "no known release is in `{text}`: the oldest known is {} and the newest is {}",
            Release::OLDEST,
            Release::NEWEST
        ));
    }
    Ok(releases)
}
