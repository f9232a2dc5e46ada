// Plays the walker against the stand-in, sending the messages that Unity's reference says it sends.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using UnityEngine;

public static class Play
{
    static void Say<T>(string name, T value) { Console.WriteLine(name + " = " + JsonUtility.ToJson(value)); }

    static HitboxLoader Spawn(bool addedInEditor = true)
    {
        var loader = new GameObject("walker").AddComponent<HitboxLoader>();
        loader.file = new TextAsset { text = File.ReadAllText("walker.json") };
        loader.gameObject.AddComponent<SpriteRenderer>();
        loader.gameObject.AddComponent<Rigidbody2D>().useAutoMass = true;
        if (addedInEditor) loader.gameObject.SendMessage("Reset");
        loader.gameObject.SendMessage("Awake");
        return loader;
    }

    static Collider2D Live(HitboxLoader loader, string zone)
    {
        return loader.GetComponentsInChildren<Collider2D>().Single(each => each.enabled && loader.ZoneOf(each).name == zone);
    }

    public static void Main()
    {
        HitboxLoader hero = Spawn(), orc = Spawn();
        Collider2D feet = Live(hero, "feet");
        hero.SetFrame("walk1");
        Say("same feet", feet == Live(hero, "feet"));
        Say("material", new[] { feet.sharedMaterial.friction, feet.sharedMaterial.bounciness, feet.density });
        Say("events", hero.EventsBetween("walk", 0, 700).Select(each => each.name).ToArray());

        var entered = new List<string>();
        hero.ZoneEntered += (own, collider, theirs) => entered.Add(own.name + " " + theirs.name);
        Live(hero, "fist").gameObject.SendMessage("OnTriggerEnter2D", Live(orc, "torso"));
        Live(hero, "fist").gameObject.SendMessage("OnTriggerEnter2D", Live(hero, "torso"));
        Live(hero, "feet").gameObject.SendMessage("OnCollisionEnter2D", new Collision2D { collider = Live(orc, "feet") });
        Say("entered", entered);

        orc.SetFrame("platform");
        Collider2D ledge = Live(orc, "ledge");
        Say("one way", ledge.usedByEffector && ledge.GetComponent<PlatformEffector2D>().useOneWay && !feet.usedByEffector);

        var art = new Sprite { rect = new Rect { width = 48, height = 48 }, pivot = new Vector2(24, 24) };
        hero.GetComponent<SpriteRenderer>().sprite = art;
        hero.gameObject.SendMessage("LateUpdate");
        Say("late offset", new[] { feet.offset.x * 16, feet.offset.y * 16 });
        Say("warnings before", Debug.Warnings.Count);
        orc.GetComponent<SpriteRenderer>().sprite = new Sprite { pixelsPerUnit = 100 };
        orc.gameObject.SendMessage("LateUpdate");
        orc.SetFrame("walk0");
        HitboxLoader older = Spawn(false);
        older.ZoneEntered += delegate { };
        Say("warnings", Debug.Warnings);
        Say("on its own object", Live(older, "feet").gameObject == older.gameObject);
    }
}
