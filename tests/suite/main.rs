//! One test binary, with a module for each feature.

mod adoption;
mod asides;
mod audit;
mod benchmark_pages;
mod benchmarks;
mod chains;
mod claims;
mod commands;
mod compiler;
mod cost;
mod escapes;
mod faithful_views;
#[cfg(unix)]
mod files;
mod go_blocks;
mod go_tests;
mod hints;
mod includes;
mod install;
mod kinds_of_claim;
mod languages;
mod layers;
mod library;
mod library_allocations;
mod limits;
mod mdbook;
mod missed;
mod other_sites;
mod passes;
mod pictures;
mod properties;
mod real_go;
mod recorded;
mod sentences;
mod settings;
mod splicing;
mod support;
#[cfg(unix)]
mod toolchains;
mod translation;
mod view_oracle;
mod views;
