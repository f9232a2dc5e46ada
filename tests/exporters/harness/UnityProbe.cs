// Answers cases.json with one HitboxLoader, which goes through all frames.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Runtime.Serialization.Json;
using UnityEngine;

public static class Probe
{
    public class Case { public string name, animation; public float ms; }
    [Serializable] public class Built { public string name, kind, properties; public float[][][] paths; public float[][] circles; }
    [Serializable] public class Placed { public string name; public double x, y, angle; }
    [Serializable] public class Answer { public Built[] colliders; public Placed[] points; }

    static Built Describe(HitboxLoader loader, Collider2D collider)
    {
        var zone = loader.ZoneOf(collider);
        var built = new Built { name = zone.name, kind = zone.kind, properties = zone.properties, paths = new float[0][][], circles = new float[0][] };
        Vector2 at = collider.offset;
        if (collider is CircleCollider2D) built.circles = new[] { new[] { at.x, at.y, ((CircleCollider2D)collider).radius } };
        else built.paths = ((PolygonCollider2D)collider).paths.Select(path => path.Select(p => new[] { p.x + at.x, p.y + at.y }).ToArray()).ToArray();
        return built;
    }

    static Placed Describe(HitboxLoader loader, string name)
    {
        Vector2 at, direction;
        loader.TryGetPoint(name, out at, out direction);
        return new Placed { name = name, x = at.x, y = at.y, angle = Math.Atan2(direction.y, direction.x) / Mathf.Deg2Rad };
    }

    public static void Main()
    {
        var loader = new GameObject("ship").AddComponent<HitboxLoader>();
        loader.file = new TextAsset { text = File.ReadAllText("hitbox.json") };
        loader.gameObject.AddComponent<SpriteRenderer>().sprite = new Sprite { rect = new Rect { width = 64, height = 48 }, pivot = Vector2.zero };
        loader.gameObject.SendMessage("Reset");
        loader.gameObject.SendMessage("Awake");
        var answers = new List<Answer>();
        foreach (Case each in JsonUtility.FromJson<Case[]>(File.ReadAllText("cases.json")))
        {
            if (each.animation == null) loader.SetFrame(each.name);
            else loader.SetFrame(loader.FrameAt(each.animation, each.ms));
            answers.Add(new Answer
            {
                colliders = loader.GetComponentsInChildren<Collider2D>().Where(c => c.enabled).Select(c => Describe(loader, c)).ToArray(),
                points = loader.Current.points.Select(point => Describe(loader, point.name)).ToArray(),
            });
        }
        using (var file = File.Create("answers.json")) new DataContractJsonSerializer(typeof(List<Answer>)).WriteObject(file, answers);
    }
}
