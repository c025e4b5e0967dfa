--!strict
-- A grappling hook. Hold it to swing from the best anchor in sight,
-- and let go to fly on.

type State = {
	position: vector,
	velocity: vector,
	mode: string,
	anchor: vector?,
	rope: number?,
	_travelled: number,
}
type Params = { run_speed: number, gravity: number, range: number, reel_speed: number }
type Input = { run: number, hook: boolean }

local UP = vector.create(0, 1, 0)
-- From the feet to where the rope is tied.
local CHEST = UP * 1.3
local SHORTEST_ROPE = 2
-- A body that a wall has held back must not be flung when it comes free.
local STRONGEST_PULL = 150

-- The nearest anchor that is ahead, in range and in sight.
local function find_anchor(chest: vector, range: number, cx: Context): vector?
	local best: vector? = nil
	for _, anchor: vector in cx.setup.anchors do
		local distance = vector.magnitude(anchor - chest)
		local is_near = anchor.x > chest.x and distance < range
		if is_near and not cx:ray(chest, anchor - chest, distance) then
			best = anchor
			range = distance
		end
	end
	if best then
		cx:summary(string.format("%.1f m away", range), "green")
	else
		cx:summary("none ahead is in range", "red")
	end
	return best
end

-- A rope only pulls. It takes away the part of the move that would
-- stretch it.
local function swing(state: State, anchor: vector, rope: number, cx: Context)
	local chest = state.position + CHEST
	local to_anchor = anchor - (chest + state.velocity * cx.dt)
	local stretch = math.max(vector.magnitude(to_anchor) - rope, 0)
	local tension = math.min(stretch / cx.dt ^ 2, STRONGEST_PULL)
	local pull = vector.normalize(to_anchor) * tension
	state.velocity += pull * cx.dt

	cx:summary(if stretch > 0 then "taut" else "slack", "yellow")
	cx:value("rope", rope, "m")
	cx:arrow(chest, pull * 0.04, "orange")
	cx:channel("tension", tension, "m/s^2")
	if cx:ray(chest, anchor - chest, vector.magnitude(anchor - chest)) then
		cx:finding("rope_blocked", "The rope passes through the level.", "rope")
	end
end

local function step(state: State, params: Params, input: Input, cx: Context)
	if state.mode == "ground" then
		state.velocity = vector.create(input.run * params.run_speed, 0, 0)
		state._travelled += vector.magnitude(state.velocity) * cx.dt
	end
	state.velocity -= UP * params.gravity * cx.dt

	local chest = state.position + CHEST
	if not input.hook then
		state.anchor = nil
		state.rope = nil
	elseif not state.anchor then
		state.anchor = cx:stage("Find an anchor", find_anchor, chest, params.range, cx)
	end
	if state.anchor then
		local before = state.rope or vector.magnitude(state.anchor - chest)
		local rope = math.max(before - params.reel_speed * cx.dt, SHORTEST_ROPE)
		state.rope = rope
		cx:stage("Swing", swing, state, state.anchor, rope, cx)
	end

	local position, velocity, touched = cx:slide(state.position, state.velocity)
	state.position = position
	state.velocity = velocity
	state.mode = if state.anchor then "swing" elseif touched.floor then "ground" else "air"
end

local function draw(state: State, _: Params, cx: Context)
	-- The figure hangs along the rope, about the point where that is tied.
	local chest = state.position + CHEST
	local up = if state.anchor then vector.normalize(state.anchor - chest) else UP
	cx:mannequin(chest - up * CHEST.y, {
		up = up,
		forward = vector.create(1, 0, 0),
		motion = if state.mode == "ground" then "run" else "fall",
		speed = math.abs(state.velocity.x),
		phase = state._travelled / 2.7,
	})
	if state.anchor then
		cx:limb(chest, state.anchor, 0.04, "yellow")
	end
	for _, anchor: vector in cx.setup.anchors do
		cx:sphere(anchor, 0.3, "orange")
	end
end

return {
	title = "Grappling hook",
	params = {
		reel_speed = {
			default = 3,
			min = 0,
			max = 8,
			unit = "m/s",
			doc = "How fast the rope shortens. Too little swings low, into the far wall.",
		},
		range = { default = 12, min = 2, max = 30, unit = "m", doc = "How far the hook flies." },
		run_speed = { default = 7, min = 1, max = 12, unit = "m/s", doc = "More swings further." },
		gravity = { default = 18, min = 4, max = 40, unit = "m/s^2", doc = "More swings faster." },
	},
	inputs = { run = { kind = "axis", keys = { "A", "D" } }, hook = "button" },
	setup = {
		anchors = {
			doc = "Where the hook can catch.",
			list = { default = vector.zero, unit = "m", role = "target" },
		},
	},
	channels = {
		mode = { states = { "ground", "air", "swing" } },
		anchor = { place = true },
		rope = { unit = "m" },
	},
	findings = { "rope_blocked" },
	watch = { solid = 0.9 },

	init = function(cx: Context): State
		return { position = cx.start, velocity = vector.zero, mode = "ground", _travelled = 0 }
	end,
	step = step,
	draw = draw,
}
