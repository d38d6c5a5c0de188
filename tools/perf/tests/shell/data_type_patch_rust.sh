#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# data types: a patch of Rust keeps its meaning
#
# The comments in the program say what is expected; see lib/forced_layouts.py.

# rustup finds its toolchains through the home directory, which the library replaces.
export RUSTUP_HOME=${RUSTUP_HOME:-$HOME/.rustup}
# shellcheck source=lib/data_type.sh
. "$(dirname "$0")/lib/data_type.sh"
need_feature dwarf
need_tools git patch rustc

cat > pool.rs <<'END'
use std::sync::atomic::AtomicU64;

// force prog::pool::Worker: limit name type active@64
#[derive(Default)]
pub struct Worker<'a> {
    /// At most so many jobs.
    pub limit: u64,
    pub active: AtomicU64, // written by all
    #[allow(dead_code)]
    pub name: &'a str,
    pub r#type: u8
}

impl<'a> Worker<'a> {
    pub fn new(name: &'a str) -> Self {
        Self {
            limit: 4,
            active: AtomicU64::new(1),
            name,
            r#type: 2,
        }
    }
}

// force prog::pool::Slot: value +56 key
#[derive(Clone, Copy, PartialEq)]
pub struct Slot { pub key: u32, pub value: u64 }

// force prog::pool::Names: count last first
pub struct Names { pub first: String, pub last: Vec<u8>, pub count: u8 }
END
cat > prog.rs <<'END'
#![allow(dead_code)]
mod pool;
use pool::{Names, Slot, Worker};
use std::hint::spin_loop;

struct Noisy(u8);
impl Drop for Noisy {
    fn drop(&mut self) { println!("gone {}", self.0) }
}

// force prog::Guards: second first
struct Guards {
    first: Noisy, // refuses prog::Guards: destroyed in another order
    second: Noisy,
}

// force prog::Mixed: count early late@64
struct Mixed { early: Noisy, late: Noisy, count: u64 }

// force prog::Version: minor major
#[derive(PartialEq, PartialOrd)] // refuses prog::Version: PartialOrd may depend
struct Version { major: u8, minor: u8 }

// force prog::Shown: y x
#[derive(Debug)]
struct Shown { x: u8, y: u8 }
fn new_shown() -> Box<Shown> { Box::new(Shown { x: 1, y: 2 }) }

// force prog::Raw: hi lo
#[repr(C)]
struct Raw { lo: u32, hi: u32 }
fn bits(raw: Raw) -> u64 {
    unsafe { std::mem::transmute(raw) } // refuses prog::Raw: transmute
}

fn main() {
    let worker = Worker::new("a");
    let other = Worker { limit: 9, ..Default::default() };
    let slot = Slot { key: 1, value: 2 };
    let Slot { key, value } = slot;
    let names = Names { first: "f".into(), last: vec![3], count: 4 };
    let _guards = Guards { first: Noisy(1), second: Noisy(2) };
    let mixed = Mixed { early: Noisy(3), late: Noisy(4), count: 5 };
    let version = Version { major: 1, minor: 2 };
    let shown = new_shown();

    match slot {
        Slot { key: 1, value } => println!("{}", value),
        Slot { .. } => spin_loop(),
    }
    println!("{} {} {} {} {}", worker.limit, worker.r#type, other.limit, key, value);
    println!("{} {} {} {}", names.first, mixed.count, version.major, bits(Raw { lo: 1, hi: 0 }));
    println!("{shown:?}"); // refuses prog::Shown: may print
}
END
python3 "$lib/forced_layouts.py" 'rustc --edition 2021 -g -Dwarnings prog.rs' || fail "Rust"

assert_match "a comment goes with its field" "pub limit" "$(grep -A1 'At most' pool.rs)"
