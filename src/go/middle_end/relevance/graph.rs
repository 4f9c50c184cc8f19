//! The graph of what depends on what.
//!
//! A *vertex* stands for a value, or for whether some code runs. Memory is divided into *regions*, in the way of
//! Steensgaard's points-to analysis: all that one pointer or slice may point to is one region, and regions are merged
//! whenever pointers to them are assigned to each other. Each variable is a region too.
//!
//! A region has a vertex for each basic type that is stored in it. So the bytes of a name and the numbers in a slice are
//! told apart, even if one struct points to both. The vertex of a slice or string stands for its header.

use petgraph::unionfind::UnionFind;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::Span;
use crate::go::types::{Shape, Type, Types};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Vertex(u32);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Region(u32);

/// What is known about the value of an expression.
#[derive(Debug, Clone, Copy)]
pub(super) struct Value {
    pub(super) vertex: Vertex,
    /// Where the pointers in the value point.
    pub(super) target: Region,
}

/// A read or a write of memory. It is turned into edges once all regions have been merged.
struct Access {
    region: Region,
    /// The basic type, or `None` for all that can be reached from the region, as through an interface.
    ty: Option<Type>,
    vertex: Vertex,
}

#[derive(Default)]
pub(super) struct Graph {
    /// For each vertex, the vertices that it depends on.
    edges: Vec<Vec<Vertex>>,
    merged: UnionFind<u32>,
    /// For each region that stands for its merged group, where the pointers that are stored in it point.
    targets: Vec<Option<Region>>,
    reads: Vec<Access>,
    writes: Vec<Access>,
    /// The vertices that matter in themselves, each with the code that needs it.
    pub(super) needed: Vec<(Vertex, Option<Span>)>,
}

/// Calls `visit` with each type in `ty` that is not a struct or an array.
fn each_basic_type(types: &Types, ty: Type, visit: &mut impl FnMut(Type)) {
    let (mut waiting, mut seen) = (vec![ty], FxHashSet::default());
    while let Some(ty) = waiting.pop() {
        match types.shape(ty) {
            _ if !seen.insert(types.underlying(ty)) => {}
            Shape::Struct(fields) => waiting.extend(fields.iter().map(|field| field.ty)),
            Shape::Tuple(values) => waiting.extend(values.iter()),
            Shape::Array(_, element) => waiting.push(*element),
            _ => visit(types.underlying(ty)),
        }
    }
}

fn is_builder(types: &Types, ty: Type) -> bool {
    types.named(ty).is_some_and(|named| named.package == "strings" && &*named.name == "Builder")
}

impl Graph {
    pub(super) fn vertex(&mut self) -> Vertex {
        self.depending_on(&[])
    }

    /// Adds a vertex that depends on `sources`.
    pub(super) fn depending_on(&mut self, sources: &[Vertex]) -> Vertex {
        self.edges.push(sources.to_vec());
        Vertex(self.edges.len() as u32 - 1)
    }

    /// Makes `vertex` depend on `source`.
    pub(super) fn depend(&mut self, vertex: Vertex, source: Vertex) {
        self.edges[vertex.0 as usize].push(source);
    }

    pub(super) fn region(&mut self) -> Region {
        self.targets.push(None);
        Region(self.merged.new_set())
    }

    /// A value that depends on `sources`, and that points to new memory if it points anywhere.
    pub(super) fn value(&mut self, sources: &[Vertex]) -> Value {
        Value { vertex: self.depending_on(sources), target: self.region() }
    }

    /// Where the pointers that are stored in `region` point.
    fn target(&mut self, region: Region) -> Region {
        let group = self.merged.find_mut(region.0) as usize;
        let target = self.targets[group].unwrap_or_else(|| self.region());
        *self.targets[group].insert(target)
    }

    pub(super) fn merge(&mut self, first: Region, second: Region) {
        let mut pair = Some((first, second));
        while let Some((first, second)) = pair {
            let [first, second] = [first, second].map(|region| self.merged.find_mut(region.0));
            if !self.merged.union(first, second) {
                return;
            }
            let [of_first, of_second] = [first, second].map(|group| self.targets[group as usize]);
            self.targets[self.merged.find_mut(first) as usize] = of_first.or(of_second);
            pair = of_first.zip(of_second);
        }
    }

    /// The value of type `ty` that is read from `region`, at a position that depends on `position`.
    pub(super) fn load(&mut self, types: &Types, region: Region, ty: Type, position: &[Vertex]) -> Value {
        let vertex = self.depending_on(position);
        each_basic_type(types, ty, &mut |ty| self.reads.push(Access { region, ty: Some(ty), vertex }));
        Value { vertex, target: if types.layout(ty).pointers { self.target(region) } else { self.region() } }
    }

    /// Writes a `value` of type `ty` to `region`. Whether and where that happens depends on `conditions`.
    pub(super) fn store(&mut self, types: &Types, region: Region, ty: Type, value: Value, conditions: &[Vertex]) {
        let vertex = self.depending_on(&[conditions, &[value.vertex]].concat());
        each_basic_type(types, ty, &mut |ty| self.writes.push(Access { region, ty: Some(ty), vertex }));
        if types.layout(ty).pointers {
            let target = self.target(region);
            self.merge(target, value.target);
        }
    }

    /// A vertex that depends on `value`, and on all that it points to, directly or not.
    pub(super) fn with_contents(&mut self, types: &Types, value: Value, ty: Type) -> Vertex {
        let vertex = self.depending_on(&[value.vertex]);
        let accesses = self.contents(types, value, ty, vertex);
        self.reads.extend(accesses);
        vertex
    }

    /// A vertex that depends on all that can be reached from `value`, whatever its type.
    pub(super) fn with_all_contents(&mut self, value: Value) -> Vertex {
        let vertex = self.depending_on(&[value.vertex]);
        self.reads.push(Access { region: value.target, ty: None, vertex });
        vertex
    }

    /// Like [`Self::with_contents`], but the vertex does not depend on the bytes of strings and slices.
    pub(super) fn with_lengths(&mut self, types: &Types, value: Value, ty: Type) -> Vertex {
        let vertex =
            if types.underlying(ty) == Type::BYTE { self.vertex() } else { self.depending_on(&[value.vertex]) };
        let accesses = self.contents(types, value, ty, vertex);
        self.reads.extend(accesses.into_iter().filter(|access| access.ty != Some(Type::BYTE)));
        vertex
    }

    /// Makes all that `value` points to, directly or not, depend on `vertex`. Bytes depend on `for_bytes` instead.
    pub(super) fn overwrite_contents(
        &mut self,
        types: &Types,
        value: Value,
        ty: Type,
        vertex: Vertex,
        for_bytes: Vertex,
    ) {
        for access in self.contents(types, value, ty, vertex) {
            let may_be_bytes = access.ty.is_none_or(|ty| ty == Type::BYTE);
            self.writes.push(Access { vertex: if may_be_bytes { for_bytes } else { vertex }, ..access });
        }
    }

    /// How many writes have been added so far.
    pub(super) fn write_count(&self) -> usize {
        self.writes.len()
    }

    /// Adds a vertex on which all those `writes` depend that go to one of the `regions`, or to memory that these lead
    /// to. Whether the vertex turns out to matter tells whether such a write does.
    pub(super) fn source_of_writes(&mut self, writes: impl Iterator<Item = usize>, regions: Vec<Region>) -> Vertex {
        let (mut waiting, mut reached) = (regions, FxHashSet::default());
        while let Some(region) = waiting.pop() {
            let group = self.merged.find_mut(region.0);
            if reached.insert(group) {
                waiting.extend(self.targets[group as usize]);
            }
        }
        let source = self.vertex();
        for write in writes {
            let Access { region, ty, .. } = self.writes[write];
            if reached.contains(&self.merged.find_mut(region.0)) {
                self.writes.push(Access { region, ty, vertex: source });
            }
        }
        source
    }

    fn contents(&mut self, types: &Types, value: Value, ty: Type, vertex: Vertex) -> Vec<Access> {
        let (mut accesses, mut waiting, mut seen) = (Vec::new(), vec![(value.target, ty)], FxHashSet::default());
        while let Some((region, holder)) = waiting.pop() {
            // A type that comes up again may be recursive, so there is no end to its regions.
            let is_repeated = !seen.insert(holder);
            each_basic_type(types, holder, &mut |pointer| {
                let stored = match *types.shape(pointer) {
                    Shape::Interface(_) => return accesses.push(Access { region, ty: None, vertex }),
                    Shape::String => vec![Type::BYTE],
                    // A `strings.Builder` points to itself, which leads to nothing new.
                    Shape::Pointer(element) if element == holder && is_builder(types, holder) => return,
                    Shape::Pointer(element) | Shape::Slice(element) | Shape::Chan(_, element) => vec![element],
                    Shape::Map(key, element) => vec![key, element],
                    _ => return,
                };
                if is_repeated {
                    return accesses.push(Access { region, ty: None, vertex });
                }
                for ty in stored {
                    each_basic_type(types, ty, &mut |ty| accesses.push(Access { region, ty: Some(ty), vertex }));
                    waiting.push((self.target(region), ty));
                }
            });
        }
        accesses
    }

    /// Finds every vertex that matters, each with the code that needs it.
    pub(super) fn solve(mut self) -> FxHashMap<Vertex, Option<Span>> {
        self.connect_reads_to_writes();
        let mut needed_by = FxHashMap::default();
        for (start, span) in &self.needed {
            let mut waiting = vec![*start];
            while let Some(vertex) = waiting.pop() {
                if let std::collections::hash_map::Entry::Vacant(entry) = needed_by.entry(vertex) {
                    entry.insert(*span);
                    waiting.extend(&self.edges[vertex.0 as usize]);
                }
            }
        }
        needed_by
    }

    /// Makes each read depend on the writes of the same type to the same region.
    fn connect_reads_to_writes(&mut self) {
        // Each region gets two vertices for the accesses without a type: one that depends on all that is stored in it,
        // and one on which all that is stored in it depends. Both extend to the regions that it points to.
        let regions = self.targets.len() as u32;
        let all_stored: Vec<_> = (0..regions).map(|_| self.vertex()).collect();
        let overwritten: Vec<_> = (0..regions).map(|_| self.vertex()).collect();
        for region in 0..regions as usize {
            self.depend(all_stored[region], overwritten[region]);
            if let Some(target) = self.targets[region].filter(|_| self.merged.find(region as u32) == region as u32) {
                let target = self.merged.find(target.0) as usize;
                self.depend(all_stored[region], all_stored[target]);
                self.depend(overwritten[target], overwritten[region]);
            }
        }
        let mut stored = FxHashMap::default();
        let (reads, writes) = (std::mem::take(&mut self.reads), std::mem::take(&mut self.writes));
        let accesses = reads.into_iter().map(|read| (read, true)).chain(writes.into_iter().map(|write| (write, false)));
        for (Access { region, ty, vertex }, is_read) in accesses {
            let region = self.merged.find_mut(region.0) as usize;
            let memory = match ty {
                Some(ty) => *stored.entry((region, ty)).or_insert_with(|| {
                    let memory = self.depending_on(&[overwritten[region]]);
                    self.depend(all_stored[region], memory);
                    memory
                }),
                None if is_read => all_stored[region],
                None => overwritten[region],
            };
            if is_read { self.depend(vertex, memory) } else { self.depend(memory, vertex) }
        }
    }
}
