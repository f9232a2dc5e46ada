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
    [Serializable] public class Setting { public string name; public float value; }
    [Serializable] public class Zone { public string name, kind, properties; public bool sensor, one_way; public Path[] paths; public Circle[] circles; public Setting[] material; }
    [Serializable] public class ClipEvent { public string name, properties; public int step; }
    [Serializable] public class Point { public string name, kind, properties; public Vector2 position; public float angle; }
    [Serializable] public class Frame { public string name, properties; public float[] size, origin; public Zone[] zones; public Point[] points; }
    [Serializable] public class Clip { public string name, properties; public int[] frames; public float[] durations_ms; public bool loop; public ClipEvent[] events; }
    [Serializable] public class Hitbox { public string properties; public float pixels_per_unit; public Frame[] frames; public Clip[] animations; }

    /// <summary>On each zone's child object. Unity tells a trigger only of the other collider, so this adds its own.</summary>
    public class ZoneObject : MonoBehaviour
    {
        [NonSerialized] public HitboxLoader loader;
        [NonSerialized] public Zone zone;

        void OnTriggerEnter2D(Collider2D other) { loader.Report(zone, other); }
        void OnCollisionEnter2D(Collision2D collision) { loader.Report(zone, collision.collider); }
    }

    public TextAsset file;

    [Tooltip("Put each zone's colliders on a child object, as ZoneEntered needs. Off, they are all on this object.")]
    public bool childPerZone;

    /// <summary>A collider has begun to touch a zone. Gives this zone, that collider, and its zone or null.</summary>
    public event Action<Zone, Collider2D, Zone> ZoneEntered
    {
        add
        {
            if (!childPerZone) Debug.LogWarning("ZoneEntered needs Child Per Zone on the HitboxLoader", this);
            entered += value;
        }
        remove { entered -= value; }
    }

    public Hitbox Data { get; private set; }
    public Frame Current { get; private set; }

    // Colliders are made when they first show, then only switched on and off. Equal zones share theirs.
    readonly Dictionary<Frame, Dictionary<Collider2D, Zone>> built = new Dictionary<Frame, Dictionary<Collider2D, Zone>>();
    readonly Dictionary<string, List<Collider2D>> shared = new Dictionary<string, List<Collider2D>>();
    readonly Dictionary<Collider2D, Zone> zones = new Dictionary<Collider2D, Zone>();
    readonly Dictionary<Collider2D, Vector2> offsets = new Dictionary<Collider2D, Vector2>();
    readonly Dictionary<string, ZoneObject> children = new Dictionary<string, ZoneObject>();
    readonly List<PhysicsMaterial2D> materials = new List<PhysicsMaterial2D>();
    Action<Zone, Collider2D, Zone> entered;
    Sprite alignedTo;
    Vector2 shift;
    bool hasWarned;

    // Runs when the component is added in the editor. One that is already in a scene keeps its colliders on its object.
    void Reset() { childPerZone = true; }

    void Awake()
    {
        Data = JsonUtility.FromJson<Hitbox>(file.text);
        SetFrame(Data.frames[0]);
    }

    void LateUpdate() { if (ShownSprite() != alignedTo) Align(); }

    void OnDestroy() { materials.ForEach(material => Destroy(material)); }

    /// <summary>The zone of one of this object's colliders, or null.</summary>
    public Zone ZoneOf(Collider2D collider)
    {
        Zone zone;
        return zones.TryGetValue(collider, out zone) ? zone : null;
    }

    /// <summary>The frame that an animation shows after <paramref name="ms"/> milliseconds.</summary>
    public Frame FrameAt(string animation, float ms)
    {
        Clip clip = ClipOf(animation);
        float total = 0;
        foreach (float duration in clip.durations_ms) total += duration;
        if (clip.loop && total > 0) ms = (ms % total + total) % total;
        int step = 0;
        while (step + 1 < clip.frames.Length && (ms -= clip.durations_ms[step]) >= 0) step++;
        return Data.frames[clip.frames[step]];
    }

    /// <summary>The events of the steps entered from <paramref name="from"/> milliseconds up to, but not at, <paramref name="to"/>.</summary>
    public List<ClipEvent> EventsBetween(string animation, float from, float to)
    {
        Clip clip = ClipOf(animation);
        var starts = new List<float> { 0 };
        foreach (float duration in clip.durations_ms) starts.Add(starts[starts.Count - 1] + duration);
        float total = starts[starts.Count - 1];
        bool loops = clip.loop && total > 0;
        var found = new List<ClipEvent>();
        for (double lap = loops ? Math.Floor(from / total) : 0; lap <= (loops ? Math.Floor(to / total) : 0); lap++)
        {
            foreach (ClipEvent each in clip.events ?? new ClipEvent[0])
            {
                double ms = lap * total + starts[each.step];
                if (from <= ms && ms < to) found.Add(each);
            }
        }
        return found;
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
        if (!built.ContainsKey(frame)) built[frame] = Build(frame);
        if (Current != null)
        {
            foreach (Collider2D old in built[Current].Keys)
                if (!built[frame].ContainsKey(old)) old.enabled = false;
        }
        Current = frame;
        Align();
        foreach (KeyValuePair<Collider2D, Zone> each in built[frame])
        {
            zones[each.Key] = each.Value;
            if (childPerZone) children[each.Value.name].zone = each.Value;
            each.Key.enabled = true;
        }
    }

    /// <summary>A named point and its direction in the world. False if this frame has none.</summary>
    public bool TryGetPoint(string pointName, out Vector2 position, out Vector2 direction)
    {
        Point point = Array.Find(Current.points, each => each.name == pointName);
        position = direction = Vector2.zero;
        if (point == null) return false;
        if (ShownSprite() != alignedTo) Align();
        float turn = point.angle * Mathf.Deg2Rad;
        position = transform.TransformPoint(point.position + shift);
        direction = transform.TransformVector(new Vector2(Mathf.Cos(turn), Mathf.Sin(turn)));
        direction = direction.normalized;
        return true;
    }

    Clip ClipOf(string animation)
    {
        Clip clip = Array.Find(Data.animations, each => each.name == animation);
        if (clip == null) throw new ArgumentException("no animation " + animation);
        return clip;
    }

    void Report(Zone zone, Collider2D other)
    {
        HitboxLoader theirs = other.GetComponentInParent<HitboxLoader>();
        if (entered != null && theirs != this) entered(zone, other, theirs == null ? null : theirs.ZoneOf(other));
    }

    Sprite ShownSprite()
    {
        SpriteRenderer art;
        return TryGetComponent(out art) ? art.sprite : null;
    }

    // Moves the colliders from the sprite's pivot to the hull's origin, if the sprite is the whole, untrimmed frame.
    void Align()
    {
        Sprite sprite = alignedTo = ShownSprite();
        shift = Vector2.zero;
        if (sprite != null && sprite.rect.width == Current.size[0] && sprite.rect.height == Current.size[1])
            shift = (new Vector2(Current.origin[0], Current.size[1] - Current.origin[1]) - sprite.pivot) / Data.pixels_per_unit;
        foreach (Collider2D each in built[Current].Keys)
            if (each.offset != offsets[each] + shift) each.offset = offsets[each] + shift;
        if (sprite == null || hasWarned || Mathf.Approximately(sprite.pixelsPerUnit, Data.pixels_per_unit)) return;
        hasWarned = true;
        Debug.LogWarning("The colliders do not fit the art: export again with --pixels-per-unit " + sprite.pixelsPerUnit, this);
    }

    Dictionary<Collider2D, Zone> Build(Frame frame)
    {
        var colliders = new Dictionary<Collider2D, Zone>();
        foreach (Zone zone in frame.zones)
        {
            string key = JsonUtility.ToJson(zone);
            if (!shared.ContainsKey(key)) shared[key] = Build(zone, childPerZone ? ChildOf(zone) : gameObject);
            foreach (Collider2D each in shared[key]) colliders[each] = zone;
        }
        return colliders;
    }

    GameObject ChildOf(Zone zone)
    {
        if (!children.ContainsKey(zone.name))
        {
            var child = new GameObject(zone.name) { layer = gameObject.layer, tag = gameObject.tag };
            child.transform.SetParent(transform, false);
            children[zone.name] = child.AddComponent<ZoneObject>();
            children[zone.name].loader = this;
        }
        return children[zone.name].gameObject;
    }

    List<Collider2D> Build(Zone zone, GameObject holder)
    {
        var colliders = new List<Collider2D>();
        if (zone.paths.Length > 0)
        {
            var polygon = holder.AddComponent<PolygonCollider2D>();
            polygon.pathCount = zone.paths.Length;
            for (int i = 0; i < zone.paths.Length; i++) polygon.SetPath(i, zone.paths[i].points);
            offsets[polygon] = Vector2.zero;
            colliders.Add(polygon);
        }
        foreach (Circle each in zone.circles)
        {
            var circle = holder.AddComponent<CircleCollider2D>();
            circle.radius = each.radius;
            offsets[circle] = new Vector2(each.x, each.y);
            colliders.Add(circle);
        }
        bool isPlatform = zone.one_way && !zone.sensor;
        if (isPlatform && holder.GetComponent<PlatformEffector2D>() == null) holder.AddComponent<PlatformEffector2D>().useOneWay = true;
        foreach (Collider2D each in colliders)
        {
            each.isTrigger = zone.sensor;
            each.usedByEffector = isPlatform;
        }
        if (zone.material != null) ApplyMaterial(zone.material, colliders);
        return colliders;
    }

    void ApplyMaterial(Setting[] settings, List<Collider2D> colliders)
    {
        PhysicsMaterial2D material = null;
        foreach (Setting setting in settings)
        {
            if (setting.name == "density")
            {
                Rigidbody2D body = GetComponentInParent<Rigidbody2D>();
                if (body != null && body.useAutoMass) colliders.ForEach(each => each.density = setting.value);
                else if (body != null) Debug.LogWarning("A zone's density needs Use Auto Mass on the Rigidbody2D", this);
                continue;
            }
            if (material == null) materials.Add(material = new PhysicsMaterial2D());
            if (setting.name == "friction") material.friction = setting.value;
            else material.bounciness = setting.value;
        }
        if (material != null) colliders.ForEach(each => each.sharedMaterial = material);
    }
}
