// Answers cases.json with one dynamic Box2D body, which goes through all frames.
#include <fstream>

#include "hitbox_box2d.hpp"

using hitbox::Json;

int main() {
  const Json file = Json::parse(std::ifstream("hitbox.json"));
  const float metre = file["pixels_per_metre"], down = file["y_axis"] == "down" ? 1 : -1;
  auto metres = [&](float x, float y) { return b2Vec2(x / metre, down * y / metre); };
  b2World world(b2Vec2(0, 0));
  b2BodyDef definition;
  definition.type = b2_dynamicBody;
  b2Body* body = world.CreateBody(&definition);
  hitbox::Fixtures fixtures;
  Json answers = Json::array();
  for (const Json& each : Json::parse(std::ifstream("cases.json"))) {
    const Json& frame = each.contains("animation") ? hitbox::frameAt(file, each["animation"], each["ms"])
                                                   : hitbox::frame(file, each["name"]);
    hitbox::attach(body, frame, fixtures);
    body->SetTransform(metres(each["x"], each["y"]), down * each["angle"].get<float>() * b2_pi / 180);
    world.Step(1 / 60.0f, 8, 3);
    Json answer = {{"hits", Json::array()},    {"zones", Json::object()}, {"sensors", Json::array()},
                   {"points", Json::object()}, {"corners", 0},            {"mass", body->GetMass() * metre * metre}};
    for (const Json& probe : each["probes"]) {
      Json names = Json::array();
      for (b2Fixture* fixture = body->GetFixtureList(); fixture; fixture = fixture->GetNext())
        if (fixture->TestPoint(metres(probe[0], probe[1]))) names.push_back(hitbox::zone(fixture)["name"]);
      answer["hits"].push_back(names);
    }
    for (b2Fixture* fixture : fixtures) {
      const Json& zone = hitbox::zone(fixture);
      answer["zones"][zone["name"].get<std::string>()] = Json::array({zone["kind"], zone["properties"]});
      if (fixture->IsSensor()) answer["sensors"].push_back(zone["name"]);
      if (fixture->GetType() == b2Shape::e_polygon)
        answer["corners"] = answer["corners"].get<int>() + static_cast<b2PolygonShape*>(fixture->GetShape())->m_count;
    }
    for (const Json& point : frame["points"]) {
      b2Vec2 at;
      float angle;
      const std::string name = point["name"];
      if (hitbox::point(body, frame, name, at, angle))
        answer["points"][name] = {at.x * metre, down * at.y * metre, down * angle * 180 / b2_pi};
    }
    answers.push_back(answer);
  }
  std::ofstream("answers.json") << answers;
}
