// A Unity script, which is only compiled. It passes Unity's types, among names that games often use.

#if UNITY_5_3_OR_NEWER
using Quarterstep;
using UnityEngine;
using UnityEngine.UI;

class Client { }

class Environment { }

static class UnityScript
{
    internal static Slider Record(Vector3 position, Quaternion rotation, Mesh mesh, Matrix4x4 localToWorld)
    {
        Qs.Level(Qs.Mesh(mesh), "floor", localToWorld);
        Qs.Position(position);
        Qs.Rotation(rotation);
        Qs.Value("flat", new Vector2());
        return new Slider();
    }
}
#endif
