--!strict
-- A jump that forgives. *Coyote time* lets it start just after the
-- floor has gone, and a *buffer* holds a press that came too soon.

type State = {
	position: vector,
	velocity: vector,
	mode: string,
	coyote_left: number,
	buffer_left: number,
	was_held: boolean,
	_travelled: number,
	_forgiven: { [string]: vector },
}
type Params = {
	coyote_time: number,
	buffer_time: number,
	run_speed: number,
	height: number,
	gravity: number,
}
type Input = { run: number, jump: boolean }

local UP = vector.create(0, 1, 0)

-- Both are timers. A press fills one, and the floor fills the other.
local function run_timers(state: State, params: Params, input: Input, cx: Context)
	state.buffer_left = math.max(state.buffer_left - cx.dt, 0)
	state.coyote_left = math.max(state.coyote_left - cx.dt, 0)
	if input.jump and not state.was_held then
		state.buffer_left = params.buffer_time + cx.dt / 2
	end
	if state.mode == "ground" then
		state.coyote_left = params.coyote_time + cx.dt / 2
	end
	state.was_held = input.jump
end

-- It jumps on any tick when both timers have something left.
local function try_to_jump(state: State, params: Params, cx: Context)
	cx:value("buffer left", state.buffer_left, "s")
	cx:value("coyote left", state.coyote_left, "s")
	if state.buffer_left == 0 then
		return cx:summary("not pressed", "grey")
	end
	if state.coyote_left == 0 then
		return cx:summary("pressed, but no floor yet", "yellow")
	end

	local late = params.coyote_time + cx.dt / 2 - state.coyote_left
	local early = params.buffer_time + cx.dt / 2 - state.buffer_left
	local why = if late > early
		then `pressed {math.round(late * 1000)} ms late`
		else `pressed {math.round(early * 1000)} ms early`
	state._forgiven[why] = state.position
	cx:summary(`jumps, {why}`, "green")

	local rise = math.sqrt(2 * params.gravity * params.height)
	state.velocity = UP * rise
	state.mode = "air"
	state.buffer_left = 0
	state.coyote_left = 0
end

local function move(state: State, params: Params, input: Input, cx: Context)
	local on_floor = state.mode == "ground"
	local run = input.run * params.run_speed
	local rise = if on_floor then 0 else state.velocity.y
	state._travelled += math.abs(run) * cx.dt

	-- Half of gravity before the move and half after is exact.
	local pull = UP * (if on_floor then 0 else params.gravity * cx.dt / 2)
	local wanted = vector.create(run, rise, 0) - pull
	state.position, state.velocity = cx:slide(state.position, wanted)
	state.velocity -= pull

	local floor: Hit? = nil
	if on_floor or state.velocity.y <= 0 then
		state.position, floor = cx:snap(state.position, 0.02)
	end
	if floor then
		state.mode = "ground"
	else
		state.mode = if state.coyote_left > 0 then "coyote" else "air"
	end
end

return {
	title = "Forgiving jump",
	params = {
		coyote_time = {
			default = 0.12,
			min = 0,
			max = 0.4,
			unit = "s",
			doc = "How long after a ledge it can still jump. Too much looks like walking on air.",
		},
		buffer_time = {
			default = 0.15,
			min = 0,
			max = 0.4,
			unit = "s",
			doc = "How long a press waits for a floor. Too much jumps when nobody meant to.",
		},
		run_speed = { default = 6, min = 1, max = 12, unit = "m/s", doc = "More jumps further." },
		height = { default = 1.7, min = 0.2, max = 4, unit = "m", doc = "Of a jump's peak." },
		gravity = { default = 24, min = 4, max = 60, unit = "m/s^2", doc = "More lands sooner." },
	},
	inputs = { run = { kind = "axis", keys = { "A", "D" } }, jump = "button" },
	channels = {
		mode = { states = { "ground", "coyote", "air" } },
		coyote_left = { unit = "s" },
		buffer_left = { unit = "s" },
	},
	body = { radius = 0.25 },

	init = function(cx: Context): State
		return {
			position = cx.start,
			velocity = vector.zero,
			mode = "ground",
			coyote_left = 0,
			buffer_left = 0,
			was_held = false,
			-- A key that begins with `_` is no channel.
			_travelled = 0,
			_forgiven = {},
		}
	end,

	step = function(state: State, params: Params, input: Input, cx: Context)
		run_timers(state, params, input, cx)
		cx:stage("Jump?", try_to_jump, state, params, cx)
		cx:stage("Move", move, state, params, input, cx)
	end,

	draw = function(state: State, _: Params, cx: Context)
		cx:mannequin(state.position, {
			forward = vector.create(if state.velocity.x < 0 then -1 else 1, 0, 0),
			motion = if state.mode == "air" then "fall" else "run",
			speed = math.abs(state.velocity.x),
			phase = state._travelled / 2.7,
		})
		for why, place in state._forgiven do
			cx:sphere(place, 0.16, "orange")
			cx:label(place - UP * 0.7, why, "orange")
		end
	end,
}
