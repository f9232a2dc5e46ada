// Builds Box2D 2.4 fixtures from a file written by `hitbox-editor export --to box2d`.
// The body's position is the sprite's origin. Units are metres and radians. Needs nlohmann/json.
// Fixtures point into the parsed file, so keep it alive and unchanged while they exist.
#pragma once

#include <box2d/box2d.h>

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

inline b2Vec2 vec(const Json& pair) { return b2Vec2(pair.at(0).get<float>(), pair.at(1).get<float>()); }

// The zone of a fixture that `attach` made: name, kind, properties.
inline const Json& zone(b2Fixture* fixture) {
  return *reinterpret_cast<const Json*>(fixture->GetUserData().pointer);
}

// Replaces `fixtures`, which start empty, with those of the frame. Not during a step.
// `settings` go to each fixture; a density of zero stands for 1.
inline void attach(b2Body* body, const Json& frame, Fixtures& fixtures, b2FixtureDef settings = b2FixtureDef()) {
  // The mass is found once, at the end: one small piece alone could round the inertia to nothing.
  for (b2Fixture* fixture : fixtures) fixture->SetDensity(0);
  for (b2Fixture* fixture : fixtures) body->DestroyFixture(fixture);
  fixtures.clear();
  const float density = settings.density > 0 ? settings.density : 1;
  settings.density = 0;
  bool anySolid = false;
  for (const Json& each : frame.at("zones")) {
    settings.isSensor = each.at("sensor").get<bool>();
    settings.userData.pointer = reinterpret_cast<uintptr_t>(&each);
    auto add = [&](const b2Shape& shape) {
      settings.shape = &shape;
      fixtures.push_back(body->CreateFixture(&settings));
      anySolid = anySolid || !settings.isSensor;
    };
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
  for (b2Fixture* fixture : fixtures)
    if (!anySolid || !fixture->IsSensor()) fixture->SetDensity(density);
  body->ResetMassData();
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
