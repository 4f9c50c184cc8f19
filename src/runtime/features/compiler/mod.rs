//! The behaviours in which compilers differ, with one file for each pass that asks about them.

mod backing;
mod escape;
mod front_end;
mod inliner;
mod old_backing;
mod old_checker;
mod old_escape;
mod old_front_end;
mod old_inliner;
mod old_order;
mod order;

pub(crate) use self::backing::*;
pub(crate) use self::escape::*;
pub(crate) use self::front_end::*;
pub(crate) use self::inliner::*;
pub(crate) use self::old_backing::*;
pub(crate) use self::old_checker::*;
pub(crate) use self::old_escape::*;
pub(crate) use self::old_front_end::*;
pub(crate) use self::old_inliner::*;
pub(crate) use self::old_order::*;
pub(crate) use self::order::*;
