// Just enough of Unity's classes to compile and run HitboxLoader.cs. It shows that the loader reads the
// file and builds the right colliders; it cannot show what Unity makes of them.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.Serialization;
using System.Runtime.Serialization.Json;
using System.Text;
using UnityEngine;

namespace UnityEngine
{
    [Serializable]
    public struct Vector2
    {
        public float x, y;
        public Vector2(float x, float y) { this.x = x; this.y = y; }
        public static Vector2 zero { get { return new Vector2(0, 0); } }
        public Vector2 normalized { get { return this / (float)Math.Sqrt(x * x + y * y); } }
        public static Vector2 operator +(Vector2 a, Vector2 b) { return new Vector2(a.x + b.x, a.y + b.y); }
        public static Vector2 operator -(Vector2 a, Vector2 b) { return new Vector2(a.x - b.x, a.y - b.y); }
        public static Vector2 operator /(Vector2 a, float b) { return new Vector2(a.x / b, a.y / b); }
    }

    public static class Mathf
    {
        public const float Deg2Rad = (float)(Math.PI / 180);
        public static float Cos(float turn) { return (float)Math.Cos(turn); }
        public static float Sin(float turn) { return (float)Math.Sin(turn); }
    }

    public static class JsonUtility
    {
        public static T FromJson<T>(string text)
        {
            return (T)new DataContractJsonSerializer(typeof(T)).ReadObject(new MemoryStream(Encoding.UTF8.GetBytes(text)));
        }
    }

    public struct Rect { public float width, height; }
    public class Sprite { public Rect rect; public Vector2 pivot; }
    public class SpriteRenderer { public Sprite sprite; }
    public class TextAsset { public string text; }
    public class Collider2D { public bool enabled = true, isTrigger; public Vector2 offset; }
    public class CircleCollider2D : Collider2D { public float radius; }

    public class PolygonCollider2D : Collider2D
    {
        public Vector2[][] paths;
        public int pathCount { set { paths = new Vector2[value][]; } }
        public void SetPath(int index, Vector2[] points) { paths[index] = points; }
    }

    public class Transform
    {
        public Vector2 TransformPoint(Vector2 point) { return point; }
        public Vector2 TransformVector(Vector2 vector) { return vector; }
    }

    public class GameObject
    {
        public List<object> parts = new List<object>();
        public T AddComponent<T>() where T : new() { var part = new T(); parts.Add(part); return part; }
    }

    public class MonoBehaviour
    {
        public GameObject gameObject = new GameObject();
        public Transform transform = new Transform();
        public T GetComponent<T>() { return gameObject.parts.OfType<T>().FirstOrDefault(); }
    }
}

public static class Probe
{
    [DataContract] public class Case { [DataMember] public string name, animation; [DataMember] public float ms; }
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
        var loader = new HitboxLoader { file = new TextAsset { text = File.ReadAllText("hitbox.json") } };
        loader.gameObject.AddComponent<SpriteRenderer>().sprite = new Sprite { rect = new Rect { width = 64, height = 48 }, pivot = Vector2.zero };
        typeof(HitboxLoader).GetMethod("Awake", BindingFlags.Instance | BindingFlags.NonPublic).Invoke(loader, null);
        var answers = new List<Answer>();
        foreach (Case each in JsonUtility.FromJson<Case[]>(File.ReadAllText("cases.json")))
        {
            if (each.animation == null) loader.SetFrame(each.name);
            else loader.SetFrame(loader.FrameAt(each.animation, each.ms));
            answers.Add(new Answer
            {
                colliders = loader.gameObject.parts.OfType<Collider2D>().Where(c => c.enabled).Select(c => Describe(loader, c)).ToArray(),
                points = loader.Current.points.Select(point => Describe(loader, point.name)).ToArray(),
            });
        }
        using (var file = File.Create("answers.json")) new DataContractJsonSerializer(typeof(List<Answer>)).WriteObject(file, answers);
    }
}
