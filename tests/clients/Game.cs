// What game.c does, with the C# client.

using System;
using System.Globalization;
using System.Threading;
using Quarterstep;

static class Game
{
    const int Workers = 8;
    static int count;

    static QsVector V(double x, double y, double z) => new QsVector(x, y, z);

    static void Script()
    {
        for (int i = 0; i < 120; i++)
        {
            Qs.Frame(i / 60.0);
            float speed = Qs.Tune("walk.speed", 5, 0, 10);
            Qs.Actor("player");
            Qs.Position(V(0.25 * i, 1, -0.125 * i));
            Qs.Number("rope", 0.5 * i);
            Qs.Number("speed", speed);
            Qs.Vector("velocity", V(15, 0, -7.5));
            Qs.State("mode", i < 60 ? "ground" : "swing");
            Qs.Push("Find anchor");
            Qs.Value("distance", i);
            Qs.Line(V(0.25 * i, 1, 0), V(0, 5, 0));
            Qs.Pop();
            if (i == 30) Qs.Log(QsLevel.Note, "jumped");
            if (40 <= i && i < 80)
            {
                Qs.Actor("drone");
                Qs.Position(V(0, 3, 0.5 * i));
            }
        }
    }

    static void Everything()
    {
        var placement = new QsPlacement(V(2, 0, 0), V(0, 2, 0), V(0, 0, 2), V(-100, -100, 0));
        Qs.Title("Everything");
        Qs.Axes(QsAxis.X, QsAxis.Z, QsAxis.Y, QsAxis.X, 0.01);
        int mesh = Qs.Mesh(new[] { V(0, 0, 0), V(0, 900, 0), V(900, 0, 0) }, new[] { 0, 1, 2 });
        Qs.Level(mesh, "floor", placement);
        Qs.Unit("fuel", "kg");
        for (int i = 0; i < 3; i++)
        {
            Qs.Frame(i / 60.0);
            Qs.Tune("grip", 0.1f, 0, 0.7f, "More turns tighter.");
            Qs.TuneInt("jumps", 2, 1, 5);
            Qs.TuneBool("glide", true);
            Qs.Actor("hero");
            Qs.Position(V(i < 2 ? 100 : 900, 200, 300));
            if (i == 2) Qs.Teleported();
            Qs.Rotation(new QsRotation(0, 0, 1, 0));
            Qs.Place("target", V(400, 500, 600));
            Qs.Number("fuel", 7);
            Qs.Push("Look down");
            Qs.Value("down", V(0, 0, -1));
            Qs.Value("surface", "ice");
            Qs.Cast("Ground", V(100, 200, 300), V(100, 200, -100), 0, "floor", V(100, 200, 0), V(0, 0, 1));
            Qs.Cast("Ceiling", V(100, 200, 300), V(100, 200, 700), 25);
            Qs.Summary(QsColour.Green, "landed");
            Qs.Pop();
            Qs.Log(QsLevel.Warning, "low fuel");
            Qs.Colour(QsColour.Red);
            Qs.Point(V(1, 2, 3));
            Qs.Arrow(V(1, 2, 3), V(4, 5, 6));
            Qs.Label(V(1, 2, 3), "here");
            Qs.Solid(true);
            Qs.Sphere(V(1, 2, 3), 4);
            Qs.Capsule(V(1, 2, 3), V(4, 5, 6), 7);
            Qs.Box(V(1, 2, 3), V(4, 5, 6), new QsRotation(0, 0, 0, 1));
            Qs.ShowMesh(mesh, placement);
            Qs.Solid(false);
        }
    }

    static void Awkward()
    {
        string huge = new string('\u00e9', 100000);
        Qs.Frame(1);
        Qs.Frame(double.NaN);
        int broken = Qs.Mesh(new[] { V(0, 0, 0), V(0, 1, 0), V(1, 0, 0) }, new[] { 0, 1, 3 });
        Qs.Level(broken, null, QsPlacement.At(V(0, 0, 0)));
        Qs.ShowMesh(broken, QsPlacement.At(V(0, 0, 0)));
        Qs.Tune(null, 1, 0, 2);
        Qs.Tune("unset", float.NaN, 0, 2);
        Qs.Tune("backwards", 9, 2, -2);
        Qs.Pop();
        Qs.Actor(null);
        Qs.State(null, null);
        Qs.Log(QsLevel.Note, null);
        Qs.Actor(huge);
        Qs.Number(huge, 1);
        Qs.Log(QsLevel.Note, huge);
        Qs.Push("Never popped");
    }

    static void Frames(int howMany, int lines)
    {
        for (int i = 0; i < howMany; i++)
        {
            Qs.Frame(count / 60.0);
            Qs.Number("count", count);
            Qs.Number("speed", Qs.Tune("walk.speed", 5, 0, 10));
            for (int line = 0; line < lines; line++) Qs.Line(V(line, 0, 0), V(line, 1, 0));
            count++;
        }
    }

    static void Work(object which)
    {
        int id = (int)which;
        Qs.Actor("worker" + id);
        Qs.Colour((QsColour)(id + 1));
        Qs.Push("worker" + id);
        for (int i = 0; i < 500; i++) Qs.Point(V(id, i, Qs.Tune("walk.speed", 5, 0, 10)));
        Qs.Pop();
    }

    static void Threads(int rounds, string stormFile)
    {
        var workers = new Thread[Workers];
        for (int round = 0; round < rounds; round++)
        {
            Frames(1, 0);
            for (int id = 0; id < Workers; id++)
            {
                workers[id] = new Thread(Work);
                workers[id].Start(id);
                if (stormFile != null) Frames(3, 1);
            }
            if (stormFile != null)
            {
                Qs.Save(stormFile);
                Qs.Close();
                Qs.KeepLast(1);
            }
            foreach (Thread worker in workers) worker.Join();
        }
    }

    /// <summary>The bytes that the script allocates when its names are known.</summary>
    static long Garbage()
    {
        Script();
        long before = GC.GetAllocatedBytesForCurrentThread();
        Script();
        return GC.GetAllocatedBytesForCurrentThread() - before;
    }

    /// <summary>Records in a domain that is then unloaded, as Unity's is when a script changes.</summary>
    static void Reload(string path)
    {
        AppDomain domain = AppDomain.CreateDomain("Play mode");
        domain.SetData("path", path);
        domain.DoCallBack(Play);
        AppDomain.Unload(domain);
    }

    static void Play()
    {
        Qs.Record((string)AppDomain.CurrentDomain.GetData("path"));
        Qs.Connect();
        Script();
    }

    static object Obey(string command, string rest)
    {
        string[] words = rest.Split(' ');
        int.TryParse(words[0], out int number);
        switch (command)
        {
            case "record": return Qs.Record(rest);
            case "connect": return Qs.Connect();
            case "keep": return Qs.KeepLast(number);
            case "save": return Qs.Save(rest);
            case "flush": return Qs.Flush();
            case "close": return Qs.Close();
            case "listening": return Qs.Listening;
            case "dropped": return Qs.Dropped;
            case "garbage": return Garbage();
            case "sliders":
                string speed = Qs.Tune("walk.speed", 5, 0, 10).ToString(CultureInfo.InvariantCulture);
                return speed + " " + Qs.TuneInt("jumps", 2, 1, 5) + " " + Qs.TuneBool("glide", true);
            case "buffer": Qs.Buffer(number); break;
            case "actor": Qs.Actor(rest); break;
            case "script": Script(); break;
            case "everything": Everything(); break;
            case "awkward": Awkward(); break;
            case "frames": Frames(number, int.Parse(words[1])); break;
            case "rewind": count = 0; break;
            case "names": for (int i = 0; i < number; i++) Qs.Value("n" + i, i); break;
            case "threads": Threads(number, null); break;
            case "storm": Threads(40, rest); break;
            case "reload": Reload(rest); break;
            default: throw new ArgumentException(command);
        }
        return true;
    }

    static void Main()
    {
        for (string line = Console.ReadLine(); line != null; line = Console.ReadLine())
        {
            string[] parts = line.Split(new[] { ' ' }, 2);
            Console.WriteLine(Obey(parts[0], parts.Length > 1 ? parts[1] : "").ToString().ToLowerInvariant());
        }
    }
}
