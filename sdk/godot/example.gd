# Calls Waystone from Godot 3 with JSON and no add-on.
#
#   WAYSTONE_SERVER=http://127.0.0.1:7420 godot3-server --script example.gd
extends SceneTree

var url = OS.get_environment("WAYSTONE_SERVER")
var token = ""


func call_rpc(method, request):
	var http = HTTPRequest.new()
	root.add_child(http)
	var headers = ["Content-Type: application/json", "Authorization: Bearer " + token]
	http.request(url + "/waystone.v1." + method, headers, true, HTTPClient.METHOD_POST, to_json(request))
	var reply = yield(http, "request_completed")
	http.queue_free()
	if reply[0] != HTTPRequest.RESULT_SUCCESS:
		return {"code": "unavailable"}
	return parse_json(reply[3].get_string_from_utf8())


func random_id():
	return Crypto.new().generate_random_bytes(16).hex_encode()


func _initialize():
	yield(self, "idle_frame")
	token = yield(call_rpc("AccountService/SignIn", {"deviceId": random_id()}), "completed").token

	var create = {"packId": "emberfall", "name": "Wren " + random_id().left(6), "requestId": random_id()}
	var hero = yield(call_rpc("CharacterService/CreateCharacter", create), "completed").character

	var travel = {"characterId": hero.id, "routeId": "harvest-lane", "requestId": random_id()}
	hero = yield(call_rpc("TravelService/StartTravel", travel), "completed").character

	var poll = {"characterId": hero.id, "cursor": {"version": hero.version}}
	var news = yield(call_rpc("EventService/PollEvents", poll), "completed")
	print("Events: ", to_json(news.events))
	quit()
