//! Tests that the imports between the crate's modules follow the flow of data, and never point back.

use std::path::Path;

use petgraph::algo::tarjan_scc;
use petgraph::graph::DiGraph;

fn text_under(path: &Path) -> String {
    if path.is_dir() {
        return path.read_dir().unwrap().map(|entry| text_under(&entry.unwrap().path())).collect();
    }
    let text = std::fs::read_to_string(path).unwrap();
    text.lines().filter(|line| !line.trim_start().starts_with("//")).collect()
}

#[test]
fn no_modules_of_the_crate_import_each_other() {
    let paths: Vec<_> = Path::new("src").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    let names: Vec<_> = paths.iter().map(|path| path.file_stem().unwrap().to_str().unwrap()).collect();
    let mut edges = Vec::new();
    for (from, path) in paths.iter().enumerate() {
        for rest in text_under(path).split("crate::").skip(1) {
            // An import names either one path, or several paths in braces.
            let list = rest.strip_prefix('{').and_then(|list| list.split(';').next());
            for import in list.map_or(vec![rest], |list| list.split(',').collect()) {
                let first = import.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next();
                edges.extend(names.iter().position(|name| Some(*name) == first).map(|to| (from, to)));
            }
        }
    }
    let groups = tarjan_scc(&DiGraph::<(), (), usize>::from_edges(edges));
    assert!(groups.len() > 10, "the imports were not found");
    for group in groups {
        assert_eq!(group.len(), 1, "{:?}", Vec::from_iter(group.iter().map(|module| names[module.index()])));
    }
}
