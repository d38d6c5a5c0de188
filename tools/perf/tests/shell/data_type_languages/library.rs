// SPDX-License-Identifier: GPL-2.0
use std::collections::{HashMap, VecDeque};
use std::future::Future;
use std::pin::Pin;
use std::rc::Rc;
use std::sync::Arc;

pub struct Point {
    pub x: u64,
    pub y: u64,
}

#[repr(C)]
pub struct Size {
    pub w: u64,
    pub h: u64,
}

pub enum Shape {
    Circle { radius: u64 },
    Rect { high: u64, wide: u64 },
}

pub enum Place {
    At(Point),
    Fill(Size),
}

#[repr(C)]
pub struct Layer {
    pub id: u64,
    pub place: Place,
    pub limit: Option<u64>,
}

#[repr(C)]
pub struct Packet<T> {
    pub id: u64,
    pub kind: u8,
    pub body: [T],
}

pub trait Job {
    fn run(&self) -> u64;
}

#[no_mangle]
pub fn in_vec(points: &Vec<Point>, i: usize) -> u64 {
    points[i].y
}

#[no_mangle]
pub fn in_words(words: &Vec<u64>, i: usize) -> u64 {
    words[i]
}

#[no_mangle]
pub fn in_deque(points: &VecDeque<Point>, i: usize) -> u64 {
    points[i].y
}

#[no_mangle]
pub fn in_arc(point: &Arc<Point>) -> u64 {
    point.y
}

#[no_mangle]
pub fn in_rc(point: &Rc<Point>) -> u64 {
    !point.y
}

#[no_mangle]
pub fn in_map(points: &HashMap<u64, Point>) -> u64 {
    points.values().map(|point| point.y).fold(0, u64::wrapping_add)
}

#[no_mangle]
pub fn either(shape: &Shape) -> u64 {
    match *shape {
        Shape::Circle { radius: size } | Shape::Rect { high: size, .. } => size,
    }
}

#[no_mangle]
pub fn wide(shape: &Shape) -> u64 {
    match shape {
        Shape::Rect { wide, .. } => *wide,
        _ => std::process::abort(),
    }
}

#[no_mangle]
pub fn filled(layer: &Layer) -> u64 {
    match &layer.place {
        Place::Fill(size) => size.h,
        _ => std::process::abort(),
    }
}

#[no_mangle]
pub fn limit(layer: &Layer) -> u64 {
    layer.limit.unwrap_or_else(|| std::process::abort())
}

#[no_mangle]
pub fn tail(packet: &Packet<u16>) -> u16 {
    packet.body[20]
}

#[no_mangle]
pub fn dynamic(job: &&dyn Job) -> u64 {
    job.run()
}

#[no_mangle]
pub fn closure(bias: u64, point: &'static Point) -> Box<dyn Fn() -> u64> {
    Box::new(move || point.y ^ bias)
}

#[no_mangle]
pub fn future(point: &'static Point) -> Pin<Box<dyn Future<Output = u64>>> {
    Box::pin(async move { point.y })
}

pub struct Wide(pub [u64; 6]);

extern "Rust" {
    fn show(wide: &Wide);
}

/* The arguments of the message, which nothing describes, take the slot that "wide" had. */
#[no_mangle]
pub fn reuse(out: &mut std::fmt::Formatter, n: u64) -> std::fmt::Result {
    {
        let wide = Wide([n; 6]);
        unsafe { show(&wide) };
    }
    write!(out, "{} items", n)
}

pub enum Message {
    Ping(u64),
    Post([u64; 5]),
}

#[no_mangle]
pub unsafe fn moved(from: &Message, to: *mut Message) {
    to.copy_from_nonoverlapping(from, 1)
}

pub struct Triple(pub u32, pub u32, pub u32);

/* It is no larger than two registers, but is returned in memory. */
#[no_mangle]
pub fn triple(n: u32) -> Triple {
    Triple(n, 1, n)
}

pub struct Twin(pub [u64; 6]);

#[inline(never)]
pub fn show_twin(twin: &Twin) {
    unsafe { show(std::mem::transmute(twin)) }
}

#[no_mangle]
pub fn transmuted(n: u64) {
    let wide = Wide([n; 6]);
    show_twin(unsafe { std::mem::transmute(&wide) })
}
