// Builds Box2D 2.4 fixtures from a file written by `hitbox-editor export --to box2d`.
// The body's position is the sprite's origin. Units are metres and radians. Needs nlohmann/json.
// Fixtures point into the parsed file, so keep it alive and unchanged while they exist.
#pragma once

#include <box2d/box2d.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <string>
#include <vector>

namespace hitbox {

using Json = nlohmann::json;
using Fixtures = std::vector<b2Fixture*>;

// The frame, point or animation of that name in its list, or null.
inline const Json* find(const Json& list, const std::string& name) {
  for (const Json& item : list)
    if (item.at("name") == name) return &item;
  return nullptr;
}

inline const Json& frame(const Json& file, const std::string& name) {
  if (const Json* found = find(file.at("frames"), name)) return *found;
  throw std::out_of_range("no frame " + name);
}

// The frame that an animation shows after `ms` milliseconds.
inline const Json& frameAt(const Json& file, const std::string& name, double ms) {
  const Json* animation = find(file.at("animations"), name);
  if (!animation) throw std::out_of_range("no animation " + name);
  const auto durations = animation->at("durations_ms").get<std::vector<double>>();
  double total = 0;
  for (double duration : durations) total += duration;
  if (animation->at("loop").get<bool>() && total > 0) ms -= std::floor(ms / total) * total;
  size_t step = 0;
  while (step + 1 < durations.size() && (ms -= durations[step]) >= 0) ++step;
  return file.at("frames").at(animation->at("frames").at(step).get<size_t>());
}

// The events of the steps that an animation enters from `from` milliseconds up to, but not at, `to`.
// Each has a name, a step and properties.
inline std::vector<Json> events(const Json& file, const std::string& name, double from, double to) {
  const Json* animation = find(file.at("animations"), name);
  if (!animation) throw std::out_of_range("no animation " + name);
  std::vector<double> starts{0};
  for (const Json& duration : animation->at("durations_ms")) starts.push_back(starts.back() + duration.get<double>());
  const double total = starts.back();
  auto lapAt = [&](double ms) { return animation->at("loop").get<bool>() && total > 0 ? std::floor(ms / total) : 0; };
  std::vector<Json> found;
  for (double lap = lapAt(from); lap <= lapAt(to); ++lap)
    for (const Json& event : animation->value("events", Json::array())) {
      const double ms = lap * total + starts.at(event.at("step").get<size_t>());
      if (from <= ms && ms < to) found.push_back(event);
    }
  return found;
}

inline b2Vec2 vec(const Json& pair) { return b2Vec2(pair.at(0).get<float>(), pair.at(1).get<float>()); }

// The zone of a fixture that `attach` made: name, kind, properties.
inline const Json& zone(b2Fixture* fixture) {
  return *reinterpret_cast<const Json*>(fixture->GetUserData().pointer);
}

inline bool sameFilter(const b2Filter& a, const b2Filter& b) {
  return a.categoryBits == b.categoryBits && a.maskBits == b.maskBits && a.groupIndex == b.groupIndex;
}

// The filter of the fixtures with the zone's name, else with its kind, else the one that all share.
inline b2Filter inheritedFilter(const Fixtures& fixtures, const Json& of) {
  for (const char* key : {"name", "kind"})
    for (b2Fixture* fixture : fixtures)
      if (zone(fixture).at(key) == of.at(key)) return fixture->GetFilterData();
  for (b2Fixture* fixture : fixtures)
    if (!sameFilter(fixture->GetFilterData(), fixtures[0]->GetFilterData())) return b2Filter();
  return fixtures.empty() ? b2Filter() : fixtures[0]->GetFilterData();
}

// Replaces `fixtures`, which start empty, with those of the frame. Not during a step.
// `settings` go to each fixture, unless its zone states its own; a density of zero stands for 1.
// An unchanged zone keeps its fixtures and their contacts. With the default filter, each zone keeps its own.
inline void attach(b2Body* body, const Json& frame, Fixtures& fixtures, b2FixtureDef settings = b2FixtureDef()) {
  // The mass is found once, at the end: one small piece alone could round the inertia to nothing.
  for (b2Fixture* fixture : fixtures) fixture->SetDensity(0);
  Fixtures next;
  bool anySolid = false;
  for (const Json& each : frame.at("zones")) {
    b2FixtureDef definition = settings;
    definition.density = 0;
    definition.friction = each.value("friction", settings.friction);
    definition.restitution = each.value("restitution", settings.restitution);
    definition.isSensor = each.at("sensor").get<bool>();
    definition.userData.pointer = reinterpret_cast<uintptr_t>(&each);
    if (sameFilter(settings.filter, b2Filter())) definition.filter = inheritedFilter(fixtures, each);
    const size_t first = next.size();
    for (b2Fixture* fixture : fixtures) {
      if (zone(fixture) != each) continue;
      fixture->GetUserData() = definition.userData;
      fixture->SetFriction(definition.friction);
      fixture->SetRestitution(definition.restitution);
      if (!sameFilter(fixture->GetFilterData(), definition.filter)) fixture->SetFilterData(definition.filter);
      next.push_back(fixture);
    }
    auto add = [&](const b2Shape& shape) {
      definition.shape = &shape;
      next.push_back(body->CreateFixture(&definition));
    };
    if (next.size() == first) {
      for (const Json& corners : each.at("polygons")) {
        std::vector<b2Vec2> points;
        for (const Json& corner : corners) points.push_back(vec(corner));
        b2PolygonShape polygon;
        polygon.Set(points.data(), static_cast<int32>(points.size()));
        add(polygon);
      }
      for (const Json& numbers : each.at("circles")) {
        b2CircleShape circle;
        circle.m_p = vec(numbers);
        circle.m_radius = numbers.at(2).get<float>();
        add(circle);
      }
    }
    anySolid = anySolid || (next.size() > first && !definition.isSensor);
  }
  for (b2Fixture* fixture : fixtures)
    if (std::find(next.begin(), next.end(), fixture) == next.end()) body->DestroyFixture(fixture);
  fixtures = next;
  const float density = settings.density > 0 ? settings.density : 1;
  for (b2Fixture* fixture : fixtures)
    fixture->SetDensity(zone(fixture).value("density", anySolid && fixture->IsSensor() ? 0 : density));
  body->ResetMassData();
}

// Makes the one-way zones among `fixtures` block only from above. Call it in your b2ContactListener's PreSolve.
inline void preSolve(b2Contact* contact, const Fixtures& fixtures) {
  constexpr float leastUpness = 0.5f;  // the cosine of the steepest slope that blocks
  constexpr float deepest = 0.1f;      // metres: a body that is further in passes on through
  for (b2Fixture* fixture : {contact->GetFixtureA(), contact->GetFixtureB()}) {
    if (std::find(fixtures.begin(), fixtures.end(), fixture) == fixtures.end()) continue;
    if (!zone(fixture).contains("top")) continue;
    b2WorldManifold touch;
    contact->GetWorldManifold(&touch);
    const b2Vec2 outward = fixture == contact->GetFixtureA() ? touch.normal : -touch.normal;
    const b2Vec2 up = fixture->GetBody()->GetWorldVector(vec(zone(fixture).at("top")));
    const float depth = -*std::min_element(touch.separations, touch.separations + contact->GetManifold()->pointCount);
    if (b2Dot(outward, up) < leastUpness || depth > deepest) contact->SetEnabled(false);
  }
}

// A named point in the world. False if the frame has none.
inline bool point(const b2Body* body, const Json& frame, const std::string& name, b2Vec2& position, float& angle) {
  const Json* found = find(frame.at("points"), name);
  if (!found) return false;
  position = body->GetWorldPoint(vec(found->at("position")));
  angle = body->GetAngle() + found->at("angle").get<float>();
  return true;
}

}  // namespace hitbox
