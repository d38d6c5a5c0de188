// SPDX-License-Identifier: GPL-2.0
#![no_std]
extern crate alloc;
use alloc::boxed::Box;

pub struct Point {
    pub x: u64,
    pub y: u64,
}

pub struct Node {
    pub small: u8,
    pub weight: u32,
    pub origin: &'static Point,
    pub boxed: Box<Point>,
    pub points: &'static [Point],
    pub next: Option<Box<Node>>,
}

#[no_mangle]
pub fn reordered_fields(node: &mut Node) {
    node.small = 1; // => structs::Node.small
    node.weight = 2; // => structs::Node.weight
}

#[no_mangle]
pub fn reference(node: &Node) -> u64 {
    node.origin.y // => structs::Node.origin, structs::Point.y
}

#[no_mangle]
pub fn boxed_member(node: &Node) -> u64 {
    node.boxed.y // => structs::Node.boxed, structs::Point.y
}

#[no_mangle]
pub fn boxed_parameter(mut point: Box<Point>) -> Box<Point> {
    point.y = 1; // => structs::Point.y
    point
}

#[no_mangle]
pub fn slice_parameter(points: &[Point], i: usize) -> u64 {
    points[i].y // => structs::Point.y
}

#[no_mangle]
pub fn slice_member(node: &Node, i: usize) -> u64 {
    let points = node.points; // => structs::Node.points.data_ptr, structs::Node.points.length
    points[i].y // => structs::Point.y
}

#[no_mangle]
pub fn optional_box(node: &Node) -> u32 {
    match &node.next { // => structs::Node.
        Some(next) => next.weight, // => structs::Node.weight
        None => 0,
    }
}
