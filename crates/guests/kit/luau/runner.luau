--!strict
-- A runner who can jump. Change anything, and the take is made again.

type State = {
	position: vector,
	velocity: vector,
	grounded: boolean,
	travelled: number,
}
type Params = { run_speed: number, jump_speed: number, gravity: number }
type Input = { move: vector, jump: boolean }

local UP = vector.create(0, 1, 0)

-- All that changes goes in this table. Each value in it is a channel.
local function init(cx: Context): State
	return {
		position = cx.start,
		velocity = vector.zero,
		grounded = true,
		travelled = 0,
	}
end

local function step(state: State, params: Params, input: Input, cx: Context)
	local stick = vector.create(input.move.x, 0, -input.move.y)
	local run = stick * params.run_speed
	local rise = if state.grounded then 0 else state.velocity.y
	if state.grounded and input.jump then
		rise = params.jump_speed
		state.grounded = false
	end

	-- Half of gravity before the move and half after gives the same
	-- arc at any tick rate.
	local gravity = if state.grounded then 0 else params.gravity
	local pull = UP * gravity * cx.dt / 2
	local wanted = run + UP * rise - pull
	state.position, state.velocity = cx:slide(state.position, wanted)
	state.velocity -= pull

	-- Follow the floor down slopes and steps, but never out of a jump.
	if state.grounded or state.velocity.y <= 0 then
		local depth = if state.grounded then 0.3 else 0
		local position, floor = cx:snap(state.position, depth)
		state.position = position
		state.grounded = floor ~= nil
	end
	state.travelled += vector.magnitude(run) * cx.dt
end

local function draw(state: State, _: Params, cx: Context)
	local run = state.velocity * vector.create(1, 0, 1)
	cx:mannequin(state.position, {
		forward = run,
		motion = if state.grounded then "run" else "fall",
		speed = vector.magnitude(run),
		phase = state.travelled / 2.7,
	})
end

return {
	params = {
		run_speed = { default = 5, min = 0, max = 12, unit = "m/s", doc = "More jumps further." },
		jump_speed = { default = 8, min = 0, max = 16, unit = "m/s", doc = "More jumps higher." },
		gravity = { default = 20, min = 1, max = 60, unit = "m/s^2", doc = "More lands sooner." },
	},
	inputs = { move = "axes", jump = "button" },
	init = init,
	step = step,
	draw = draw,
}
