//! Tests of the jobs on a disk whose operations fail, wait or are counted.

mod costs;
mod delays;
mod failures;
mod support;
