// Plays the walker in Box2D. Heights are pixels above the platform's top.
#include <fstream>
#include <iostream>
#include <set>

#include "hitbox_box2d.hpp"

using hitbox::Json;

const Json file = Json::parse(std::ifstream("walker.json"));
const float metre = file.at("pixels_per_metre");

void say(const char* name, const Json& value) { std::cout << name << " = " << value << "\n"; }

struct Listener : b2ContactListener {
  hitbox::Fixtures fixtures;
  int departures = 0;
  void EndContact(b2Contact* contact) override { departures += !contact->GetFixtureB()->IsSensor(); }
  void PreSolve(b2Contact* contact, const b2Manifold*) override { hitbox::preSolve(contact, fixtures); }
};

b2Body* add(b2World& world, b2BodyType type, b2Vec2 position = {0, 0}, float angle = 0) {
  b2BodyDef definition;
  definition.type = type;
  definition.position = position;
  definition.angle = angle;
  definition.fixedRotation = true;
  return world.CreateBody(&definition);
}

float heightAfter(b2Vec2 position, b2Vec2 velocity, float angle = 0, float gravity = 10) {
  b2World world(b2Vec2(0, -gravity));
  Listener listener;
  world.SetContactListener(&listener);
  hitbox::attach(add(world, b2_staticBody, {0, 0}, angle), hitbox::frame(file, "platform"), listener.fixtures);
  b2Body* box = add(world, b2_dynamicBody, position);
  b2PolygonShape shape;
  shape.SetAsBox(0.25f, 0.25f);
  box->CreateFixture(&shape, 1);
  box->SetLinearVelocity(velocity);
  for (int tick = 0; tick < 120; tick++) world.Step(1 / 60.f, 8, 3);
  return (box->GetPosition().y - 0.25f) * metre;
}

int main() {
  b2World world(b2Vec2(0, -10));
  Listener listener;
  world.SetContactListener(&listener);
  b2EdgeShape ground;
  ground.SetTwoSided({-50, 0}, {50, 0});
  add(world, b2_staticBody)->CreateFixture(&ground, 0);
  b2Body* body = add(world, b2_dynamicBody);
  hitbox::Fixtures& fixtures = listener.fixtures;
  b2FixtureDef settings;
  settings.friction = 0.3f;
  hitbox::attach(body, hitbox::frame(file, "walk0"), fixtures, settings);
  b2Filter filter;
  filter.categoryBits = 4;
  for (b2Fixture* fixture : fixtures) fixture->SetFilterData(filter);
  std::set<int> categories;
  Json events, atOnce;
  for (int ms = 0; ms < 700; ms += 20) {
    hitbox::attach(body, hitbox::frameAt(file, "walk", ms), fixtures, settings);
    for (b2Fixture* fixture : fixtures) categories.insert(fixture->GetFilterData().categoryBits);
    for (const Json& event : hitbox::events(file, "walk", ms, ms + 20)) events.push_back(event.at("name"));
    body->SetLinearVelocity({1, body->GetLinearVelocity().y});
    world.Step(0.02f, 8, 3);
  }
  for (const Json& event : hitbox::events(file, "walk", 0, 700)) atOnce.push_back(event.at("name"));
  say("departures", listener.departures);
  say("categories", categories);
  say("events", events);
  say("one long step", atOnce);
  say("volume", hitbox::events(file, "walk", 150, 151).at(0).at("properties").at("volume"));
  say("material", {fixtures[0]->GetFriction(), fixtures[0]->GetRestitution(), fixtures[1]->GetFriction()});
  say("mass", body->GetMass() * metre * metre);
  say("jump", heightAfter({0, -1}, {0, 6}));
  say("upside down", heightAfter({0, 1}, {0, 0}, b2_pi));
  say("sideways", heightAfter({-2, 0.1f}, {2, 0}, 0, 0));
}
