// Just enough of Unity's classes to compile and run HitboxLoader.cs. It shows that the loader reads the
// file and builds the right colliders; it cannot show what Unity makes of them.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.Serialization.Json;
using System.Text;
using System.Xml;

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
        public static bool operator ==(Vector2 a, Vector2 b) { return a.Equals(b); }
        public static bool operator !=(Vector2 a, Vector2 b) { return !a.Equals(b); }
        public override bool Equals(object other) { return base.Equals(other); }
        public override int GetHashCode() { return base.GetHashCode(); }
        public static Vector2 operator /(Vector2 a, float b) { return new Vector2(a.x / b, a.y / b); }
    }

    public static class Mathf
    {
        public const float Deg2Rad = (float)(Math.PI / 180);
        public static bool Approximately(float a, float b) { return Math.Abs(a - b) < 1e-5; }
        public static float Cos(float turn) { return (float)Math.Cos(turn); }
        public static float Sin(float turn) { return (float)Math.Sin(turn); }
    }

    public static class JsonUtility
    {
        public static string ToJson(object value)
        {
            var stream = new MemoryStream();
            new DataContractJsonSerializer(value.GetType()).WriteObject(stream, value);
            return Encoding.UTF8.GetString(stream.ToArray());
        }

        public static T FromJson<T>(string text)
        {
            var document = new XmlDocument();
            document.Load(JsonReaderWriterFactory.CreateJsonReader(Encoding.UTF8.GetBytes(text), XmlDictionaryReaderQuotas.Max));
            return (T)Read(document.DocumentElement, typeof(T));
        }

        // As in Unity, a field that the text lacks keeps its default, and a key with no field is passed over.
        static object Read(XmlNode node, Type type)
        {
            if (type.IsPrimitive || type == typeof(string)) return Convert.ChangeType(node.InnerText, type, CultureInfo.InvariantCulture);
            if (type.IsArray)
            {
                Array items = Array.CreateInstance(type.GetElementType(), node.ChildNodes.Count);
                for (int i = 0; i < items.Length; i++) items.SetValue(Read(node.ChildNodes[i], type.GetElementType()), i);
                return items;
            }
            object value = Activator.CreateInstance(type);
            foreach (FieldInfo field in type.GetFields())
                if (node[field.Name] != null) field.SetValue(value, Read(node[field.Name], field.FieldType));
            return value;
        }
    }

    public struct Rect { public float width, height; }
    public class Sprite { public Rect rect; public Vector2 pivot; public float pixelsPerUnit = 16; }
    public class TooltipAttribute : Attribute { public TooltipAttribute(string text) { } }
    public class PhysicsMaterial2D { public float friction = 0.4f, bounciness; }
    public class Rigidbody2D : Component { public bool useAutoMass; }
    public class PlatformEffector2D : Component { public bool useOneWay; }
    public class Collision2D { public Collider2D collider, otherCollider; }
    public class SpriteRenderer : Component { public Sprite sprite; }
    public class TextAsset { public string text; }

    public static class Debug
    {
        public static void Log(object text) { Console.WriteLine(text); }
        public static List<string> Warnings = new List<string>();
        public static void LogWarning(string text, object context) { Warnings.Add(text); }
        public static void DrawRay(Vector2 start, Vector2 direction) { }
    }

    public static class Time { public static float deltaTime = 0.02f; }

    public class Collider2D : Component
    {
        public bool enabled = true, isTrigger, usedByEffector;
        public float density = 1;
        public Vector2 offset;
        public PhysicsMaterial2D sharedMaterial;
    }

    public class CircleCollider2D : Collider2D { public float radius; }

    public class PolygonCollider2D : Collider2D
    {
        public Vector2[][] paths;
        public int pathCount { set { paths = new Vector2[value][]; } }
        public void SetPath(int index, Vector2[] points) { paths[index] = points; }
    }

    public class Transform : Component
    {
        public Transform parent;
        public List<Transform> children = new List<Transform>();
        public void SetParent(Transform to, bool worldPositionStays) { parent = to; to.children.Add(this); }
        public Vector2 TransformPoint(Vector2 point) { return point; }
        public Vector2 TransformVector(Vector2 vector) { return vector; }
    }

    public class GameObject
    {
        public string name, tag;
        public int layer;
        public Transform transform;
        public List<Component> parts = new List<Component>();
        public GameObject(string name) { this.name = name; transform = AddComponent<Transform>(); }
        public T AddComponent<T>() where T : Component, new() { var part = new T { gameObject = this }; parts.Add(part); return part; }
        public T GetComponent<T>() { return parts.OfType<T>().FirstOrDefault(); }

        public void SendMessage(string method, params object[] arguments)
        {
            foreach (Component part in parts.ToArray())
            {
                MethodInfo found = part.GetType().GetMethod(method, BindingFlags.Instance | BindingFlags.NonPublic);
                if (found != null) found.Invoke(part, arguments);
            }
        }
    }

    public class Component
    {
        public GameObject gameObject;
        public Transform transform { get { return gameObject.transform; } }
        public T GetComponent<T>() { return gameObject.GetComponent<T>(); }
        public bool TryGetComponent<T>(out T found) { return (found = GetComponent<T>()) != null; }
        public static void Destroy(object target) { }

        public T GetComponentInParent<T>() where T : class
        {
            return GetComponent<T>() ?? (transform.parent == null ? null : transform.parent.GetComponentInParent<T>());
        }

        public T[] GetComponentsInChildren<T>()
        {
            return gameObject.parts.OfType<T>().Concat(transform.children.SelectMany(child => child.GetComponentsInChildren<T>())).ToArray();
        }
    }

    public class MonoBehaviour : Component { }
}
