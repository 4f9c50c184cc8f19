//! Puts numbers beside the lines of a listing whose results name those lines.
//!
//! mdBook renders the listing from Markdown, and its highlighter replaces all elements inside. So the fence only gets a
//! class, and a rule for that class holds the numbers. They are then neither copied with the code nor found by a search.

/// The classes for the fence of a listing, and the `<style>` element that goes with them. The flag of a line is true if
/// it is hidden. A hidden line has no number, even while the reader has it shown.
pub(super) fn classes_and_style(lines: &[(String, bool)]) -> (String, String) {
    // Two listings share a class only if their hidden lines are in the same places.
    let stretches = lines.chunk_by(|a, b| a.1 == b.1);
    let stretches = stretches.map(|stretch| format!("-{}{}", if stretch[0].1 { "h" } else { "" }, stretch.len()));
    let class = format!("sg-lines{}", String::from_iter(stretches));
    let numbers = |with_hidden: bool| {
        let mut count = 0;
        let mut text = String::new();
        for (_, is_hidden) in lines.iter().filter(|(_, is_hidden)| with_hidden || !is_hidden) {
            if !is_hidden {
                count += 1;
                text += &count.to_string();
            }
            text += "\\a ";
        }
        text
    };
    let mut style = format!(".{class}::before{{content:\"{}\"}}", numbers(true));
    // mdBook gives the code this class while it hides the hidden lines.
    if lines.iter().any(|(_, is_hidden)| *is_hidden) {
        style += &format!(".{class}.hide-boring::before{{content:\"{}\"}}", numbers(false));
    }
    (format!(",sg-numbered,{class}"), format!("<style>{style}</style>"))
}
