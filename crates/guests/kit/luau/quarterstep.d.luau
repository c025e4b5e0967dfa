-- What Quarterstep gives a script, for Luau's language server. Units are metres and seconds, +Y is up
-- and -Z is forward.

-- A rotation. `a * b` turns by b and then by a, and `a * v` turns a vector.
declare extern type Quat with
	x: number
	y: number
	z: number
	w: number
	function inverse(self): Quat
	-- This share of the way to another, from 0 to 1.
	function slerp(self, other: Quat, share: number): Quat
	-- A unit axis, and the turn about it in radians.
	function axis_angle(self): (vector, number)
	function __mul(self, other: vector): vector
	function __mul(self, other: Quat): Quat
end

declare quat: {
	identity: Quat,
	create: (x: number, y: number, z: number, w: number) -> Quat,
	axis_angle: (axis: vector, radians: number) -> Quat,
	-- The shortest turn that points `from` along `to`.
	between: (from: vector, to: vector) -> Quat,
	-- Turns -Z to `forward`, and +Y as near to `up` as that allows.
	look: (forward: vector, up: vector?) -> Quat,
}

-- Where a query met the level.
export type Hit = {
	-- For an overlap it is the gap, which is negative.
	distance: number,
	point: vector,
	-- Of the contact. On an edge it is no face's.
	normal: vector,
	-- Of the triangle.
	face_normal: vector,
	-- Of the surface, which is zero unless it moves.
	velocity: vector,
	-- Which direction of a fan it was, from 1.
	index: number,
}

-- An upright capsule, whose position is that of its feet. What is left out is as in the script's
-- `body`, or else 0.4 m, 1.8 m, +Y and 46 degrees.
export type Body = { radius: number?, height: number?, up: vector?, max_slope: number? }

-- The normal of each kind of surface that stopped a slide.
export type Touched = { floor: vector?, wall: vector?, ceiling: vector? }

-- A name, or a place from 0 to 1 on the colour scale.
export type Color = "white" | "grey" | "dark" | "blue" | "green" | "yellow" | "orange" | "red" | "pink" | number

export type Style = Color | {
	color: Color?,
	layer: string?,
	emphasis: ("trace" | "faint" | "normal" | "strong")?,
}

export type Pose = {
	forward: vector?,
	up: vector?,
	-- "run", "idle", "fall", "launch", "land", "wave" or "float".
	motion: string?,
	-- It blends "run" from standing to sprinting.
	speed: number?,
	-- How many times the motion has played.
	phase: number?,
}

declare extern type Context with
	-- The tick's length, and the time at its end.
	dt: number
	time: number
	-- The scene's `setup.position`, and all of its `[setup]`.
	start: vector
	setup: any

	-- Each query is a step of the tick. A direction need not be a unit vector.
	function ray(self, origin: vector, direction: vector, length: number): Hit?
	function sweep_sphere(self, center: vector, radius: number, direction: vector, length: number): Hit?
	function sweep_capsule(self, a: vector, b: vector, radius: number, direction: vector, length: number): Hit?
	-- Sweeps a sphere along each direction, or along so many that are spread evenly. It gives those that hit.
	function fan(self, center: vector, radius: number, directions: { vector } | number, length: number): { Hit }
	-- One for each triangle that the shape reaches into, deepest first.
	function overlap_sphere(self, center: vector, radius: number): { Hit }
	function overlap_capsule(self, a: vector, b: vector, radius: number): { Hit }
	function closest(self, point: vector, range: number): Hit?
	-- Moves a body at a velocity for one tick, along whatever it meets. It gives the new position, and
	-- the velocity without what went into a surface.
	function slide(self, position: vector, velocity: vector, body: Body?): (vector, vector, Touched)
	-- Puts a body on a floor within `depth` below it, if there is one.
	function snap(self, position: vector, depth: number, body: Body?): (vector, Hit?)
	-- From 0 up to but not including 1. It follows the scene's `seed`, as `math.random` does.
	function random(self): number

	-- Writes a channel that is no part of the state. Nil leaves a gap.
	function channel(self, name: string, value: (number | boolean | vector | string)?, unit: string?): ()
	-- Reports that something is wrong on this tick. List `kind` in the script's `findings`.
	function finding(self, kind: string, message: string, channel: string?): ()

	-- Runs `work`, and puts the steps, values and shapes that it makes inside one step.
	function stage(self, label: string, work: (...any) -> ...any, ...: any): ...any
	function value(self, name: string, value: any, unit: string?): ()
	-- How the innermost stage came out.
	function summary(self, text: string, color: Color?): ()

	function point(self, at: vector, style: Style?): ()
	function line(self, from: vector, to: vector, style: Style?): ()
	function arrow(self, from: vector, along: vector, style: Style?): ()
	function sphere(self, center: vector, radius: number, style: Style?): ()
	function capsule(self, a: vector, b: vector, radius: number, style: Style?): ()
	function polygon(self, corners: { vector }, style: Style?): ()
	-- Four corners, with no outline.
	function tile(self, corners: { vector }, style: Style?): ()
	-- A jet.
	function plume(self, from: vector, along: vector, radius: number, style: Style?): ()
	-- A glowing skin: ring after ring of `ring` points from pole to pole, and how each glows, from 0 to 1.
	function membrane(self, ring: number, points: { vector }, glows: { number }?, style: Style?): ()
	function label(self, at: vector, text: string, style: Style?): ()

	-- These four are lit solids. Drawn in `draw`, they are the actor, which ghosts show too.
	function limb(self, a: vector, b: vector, radius: number, style: Style?): ()
	function block(self, center: vector, size: vector, rotation: Quat?, style: Style?): ()
	function lamp(self, center: vector, size: vector, rotation: Quat?, glow: number, style: Style?): ()
	function mannequin(self, position: vector, pose: Pose?): ()

	-- The game's own camera, which the viewport can look through.
	function camera(self, position: vector, target: vector, lens: { up: vector?, field_of_view: number? }?): ()
	-- What the viewport follows, if that is not the trail or the mannequin.
	function follow(self, center: vector, radius: number): ()
	-- A 2D map of numbers, row by row from the top left.
	function map(self, title: string, columns: number, values: { number }, scale: { min: number?, max: number?, unit: string? }?): ()
end
