// Builds 2D colliders from a file written by `hitbox-editor export --to unity`.
// Add it to the object that has the sprite, and give it the file.
using System;
using System.Collections.Generic;
using UnityEngine;

public class HitboxLoader : MonoBehaviour
{
    // `properties` is JSON text: read it with JsonUtility.FromJson into a class of your own.
    [Serializable] public class Path { public Vector2[] points; }
    [Serializable] public class Circle { public float x, y, radius; }
    [Serializable] public class Zone { public string name, kind, properties; public bool sensor; public Path[] paths; public Circle[] circles; }
    [Serializable] public class Point { public string name, kind, properties; public Vector2 position; public float angle; }
    [Serializable] public class Frame { public string name, properties; public float[] size, origin; public Zone[] zones; public Point[] points; }
    [Serializable] public class Clip { public string name, properties; public int[] frames; public float[] durations_ms; public bool loop; }
    [Serializable] public class Hitbox { public string properties; public float pixels_per_unit; public Frame[] frames; public Clip[] animations; }

    public TextAsset file;

    public Hitbox Data { get; private set; }
    public Frame Current { get; private set; }

    // A frame's colliders are made when it first shows, then only switched on and off.
    readonly Dictionary<Frame, List<Collider2D>> built = new Dictionary<Frame, List<Collider2D>>();
    readonly Dictionary<Collider2D, Zone> zones = new Dictionary<Collider2D, Zone>();
    Vector2 shift;

    void Awake()
    {
        Data = JsonUtility.FromJson<Hitbox>(file.text);
        SetFrame(Data.frames[0]);
    }

    /// <summary>The zone of one of this object's colliders, or null.</summary>
    public Zone ZoneOf(Collider2D collider)
    {
        Zone zone;
        return zones.TryGetValue(collider, out zone) ? zone : null;
    }

    /// <summary>The frame that an animation shows after <paramref name="ms"/> milliseconds.</summary>
    public Frame FrameAt(string animation, float ms)
    {
        Clip clip = Array.Find(Data.animations, each => each.name == animation);
        if (clip == null) throw new ArgumentException("no animation " + animation);
        float total = 0;
        foreach (float duration in clip.durations_ms) total += duration;
        if (clip.loop && total > 0) ms = (ms % total + total) % total;
        int step = 0;
        while (step + 1 < clip.frames.Length && (ms -= clip.durations_ms[step]) >= 0) step++;
        return Data.frames[clip.frames[step]];
    }

    public void SetFrame(string frameName)
    {
        Frame frame = Array.Find(Data.frames, each => each.name == frameName);
        if (frame == null) throw new ArgumentException("no frame " + frameName);
        SetFrame(frame);
    }

    public void SetFrame(Frame frame)
    {
        if (frame == Current) return;
        if (Current != null) built[Current].ForEach(collider => collider.enabled = false);
        Current = frame;
        shift = Shift(frame);
        if (!built.ContainsKey(frame)) built[frame] = Build(frame);
        built[frame].ForEach(collider => collider.enabled = true);
    }

    /// <summary>A named point and its direction in the world. False if this frame has none.</summary>
    public bool TryGetPoint(string pointName, out Vector2 position, out Vector2 direction)
    {
        Point point = Array.Find(Current.points, each => each.name == pointName);
        position = direction = Vector2.zero;
        if (point == null) return false;
        float turn = point.angle * Mathf.Deg2Rad;
        position = transform.TransformPoint(point.position + shift);
        direction = transform.TransformVector(new Vector2(Mathf.Cos(turn), Mathf.Sin(turn)));
        direction = direction.normalized;
        return true;
    }

    // From the sprite's pivot to the hull's origin, if the sprite is the whole, untrimmed frame.
    Vector2 Shift(Frame frame)
    {
        SpriteRenderer art = GetComponent<SpriteRenderer>();
        if (art == null || art.sprite == null) return Vector2.zero;
        if (art.sprite.rect.width != frame.size[0] || art.sprite.rect.height != frame.size[1]) return Vector2.zero;
        return (new Vector2(frame.origin[0], frame.size[1] - frame.origin[1]) - art.sprite.pivot) / Data.pixels_per_unit;
    }

    List<Collider2D> Build(Frame frame)
    {
        var colliders = new List<Collider2D>();
        foreach (Zone zone in frame.zones)
        {
            int first = colliders.Count;
            if (zone.paths.Length > 0)
            {
                var polygon = gameObject.AddComponent<PolygonCollider2D>();
                polygon.pathCount = zone.paths.Length;
                for (int i = 0; i < zone.paths.Length; i++) polygon.SetPath(i, zone.paths[i].points);
                polygon.offset = shift;
                colliders.Add(polygon);
            }
            foreach (Circle each in zone.circles)
            {
                var circle = gameObject.AddComponent<CircleCollider2D>();
                circle.offset = new Vector2(each.x, each.y) + shift;
                circle.radius = each.radius;
                colliders.Add(circle);
            }
            for (int i = first; i < colliders.Count; i++)
            {
                colliders[i].isTrigger = zone.sensor;
                zones[colliders[i]] = zone;
            }
        }
        return colliders;
    }
}
